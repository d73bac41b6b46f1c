package dev.driftless.transport.internal.push;

import dev.driftless.core.Outcomes;
import dev.driftless.core.Purpose;
import dev.driftless.core.Reject;
import dev.driftless.core.Row;
import dev.driftless.core.SyncException;
import dev.driftless.core.UnitResult;
import dev.driftless.core.internal.RowKeys;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Gathers what a writer says about one unit. For one thread. */
final class UnitTally implements Outcomes {
  private static final int MAX_REJECTS = 100_000;

  /** Ends a unit that has one bad row too many. */
  static final class OverBudget extends SyncException {
    OverBudget() {
      super("The sender tolerates no more bad rows");
    }
  }

  private record RowKey(String table, ByteBuffer key) {
    static RowKey of(Row row) {
      return new RowKey(row.table(), ByteBuffer.wrap(RowKeys.of(row, row.schema().keyPositions())));
    }
  }

  private final Budget budget;
  private final List<Reject> rejects = new ArrayList<>();
  private long room;
  private long written;
  private long deleted;

  /** The rejects go back in one reply of at most {@code maxBytes}. */
  UnitTally(Budget budget, int maxBytes) {
    this.budget = budget;
    this.room = maxBytes * 3L / 4;
  }

  @Override
  public void written(long rows) {
    written += rows;
  }

  @Override
  public void deleted(long rows) {
    deleted += rows;
  }

  @Override
  public boolean hasRejects() {
    return budget.earlier() || !rejects.isEmpty();
  }

  @Override
  public void rejected(Reject reject) {
    room -=
        RowContent.of(reject.row()).bytes().remaining()
            + reject.reason().length()
            + reject.key().length()
            + 64;
    rejects.add(reject);
    if (room < 0 || rejects.size() > MAX_REJECTS) {
      throw new SyncException(
          "A unit has more bad rows than a reply can hold, after %s of them. The first is %s"
              .formatted(rejects.size(), rejects.get(0)));
    } else if (rejects.size() > budget.tolerated()) {
      throw new OverBudget();
    }
  }

  UnitResult givenUp(StagedUnit unit) {
    return new UnitResult(false, 0, 0, rejects.stream().map(unit::forSender).toList(), List.of());
  }

  /**
   * Leaves out each reject whose key was changed again, as replaying it would undo that.
   *
   * @param keepAlive is called for each page, as a large unit takes long to read again
   */
  UnitResult committed(StagedUnit unit, Runnable keepAlive) {
    Map<RowKey, RowContent> latest = new HashMap<>();
    if (!rejects.isEmpty()) {
      Set<RowKey> keys =
          rejects.stream().map(reject -> RowKey.of(reject.row())).collect(Collectors.toSet());
      unit.forEach(
          batch -> {
            keepAlive.run();
            boolean ordered =
                batch.purpose() == Purpose.CHANGES
                    && !batch.netChanges()
                    && !batch.schema().key().isEmpty();
            for (int i = 0; ordered && i < batch.rows().count(); i++) {
              Row row = batch.rows().get(i);
              if (keys.contains(RowKey.of(row))) {
                latest.put(RowKey.of(row), RowContent.of(row));
              }
            }
          });
    }
    List<Reject> standing =
        rejects.stream()
            .filter(
                reject -> {
                  RowContent last = latest.get(RowKey.of(reject.row()));
                  return last == null || last.equals(RowContent.of(reject.row()));
                })
            .map(unit::forSender)
            .toList();
    return new UnitResult(true, written, deleted, standing, List.of());
  }
}
