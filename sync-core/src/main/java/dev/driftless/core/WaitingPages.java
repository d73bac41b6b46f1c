package dev.driftless.core;

import dev.driftless.core.internal.Scans;
import dev.driftless.core.internal.StoredRows;
import dev.driftless.core.value.Bytes;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;

/** One split's pages that wait in the state store for a closing unit. For one thread. */
final class WaitingPages {
  static final String SPACE = ".load.pages";

  private final Split split;
  private int count;

  WaitingPages(Split split) {
    this.split = split;
  }

  /** Stores a page under a key that sorts parents first. */
  void add(Rows page, OpenUnit unit) {
    Bytes key = new Bytes(16).putInt(split.level()).putInt(split.table()).putInt(split.number());
    key.putInt(count++);
    unit.state().put(SPACE, List.of(new StateEntry(key.toArray(), StoredRows.encode(page))));
  }

  /** A resumed load can also have pages that wait for the rest of a later level. */
  static boolean areDue(StateView state, int level) {
    List<StateEntry> first = state.scan(SPACE, null, 1);
    return !first.isEmpty() && Bytes.intAt(first.get(0).key(), 0) <= level;
  }

  /**
   * Runs a closing unit. Its rows are stored copies, so if they fail, the next run reads afresh.
   *
   * @param end commits, and gets the names of the tables that had pages
   */
  static void close(
      Attempt attempt, Position progress, Purpose purpose, BiConsumer<OpenUnit, Set<String>> end) {
    try (OpenUnit unit = new OpenUnit(attempt, progress)) {
      Set<String> seen = new HashSet<>();
      Scans.forEach(
          unit.state(),
          SPACE,
          1,
          entry -> {
            Rows page = StoredRows.decode(entry.value());
            seen.add(page.schema().name());
            unit.write(page, purpose);
          });
      unit.state().clear(SPACE);
      end.accept(unit, seen);
    } catch (PassingFault e) {
      throw e;
    } catch (RuntimeException e) {
      if (!attempt.abort().failed()) {
        try (OpenUnit unit = new OpenUnit(attempt, Load.progress(attempt.state()))) {
          unit.state().clear(SPACE);
          unit.commit(null, null);
        } catch (RuntimeException alsoFailed) {
          e.addSuppressed(alsoFailed);
        }
      }
      throw e;
    }
  }
}
