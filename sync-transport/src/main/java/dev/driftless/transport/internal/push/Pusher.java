package dev.driftless.transport.internal.push;

import dev.driftless.core.ChangeBatch;
import dev.driftless.core.Dispatch;
import dev.driftless.core.PassingFault;
import dev.driftless.core.Placement;
import dev.driftless.core.Purpose;
import dev.driftless.core.Receipt;
import dev.driftless.core.Rows;
import dev.driftless.core.TableSchema;
import dev.driftless.core.UnitResult;
import dev.driftless.transport.internal.Addresses;
import dev.driftless.transport.internal.Batches;
import dev.driftless.transport.internal.Link;
import dev.driftless.transport.internal.Op;
import dev.driftless.transport.internal.ThisProcess;
import dev.driftless.transport.wire.WireException;
import dev.driftless.transport.wire.WireReader;
import dev.driftless.transport.wire.WireWriter;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The sending side of a push. Thread-safe. */
public final class Pusher {
  /** How long a receiver may keep a request waiting for its unit, so that a run can be stopped. */
  private static final long PATIENCE_MILLIS = 1000;

  private static final long SHARED_FOR_NANOS = Duration.ofSeconds(2).toNanos();

  private record Shared(boolean is, long askedAt) {}

  private final Link link;
  private final Map<String, Long> tokens = new ConcurrentHashMap<>();
  private final Map<List<String>, Shared> shared = new ConcurrentHashMap<>();

  public Pusher(Link link) {
    this.link = link;
  }

  public List<Placement> prepare(List<TableSchema> tables, Purpose purpose, Dispatch dispatch) {
    WireWriter out = request(Op.PREPARE, dispatch).putPurpose(purpose);
    WireReader in = link.call(out.putList(tables, out::putSchema).finish(), dispatch::pause);

    List<Placement> placements = in.nextList(() -> Reply.nextPlacement(in));
    if (placements.size() != tables.size()) {
      throw new WireException("The receiver has answered for other tables than it was asked about");
    }
    return placements;
  }

  /** A follower asks at each poll, so an answer is kept for a moment. */
  public boolean isShared(TableSchema table, Dispatch dispatch) {
    List<String> key = List.of(dispatch.pipeline(), table.name());
    Shared known = shared.get(key);
    if (known == null || System.nanoTime() - known.askedAt() > SHARED_FOR_NANOS) {
      known =
          new Shared(
              link.call(request(Op.SHARED, dispatch).putSchema(table).finish(), dispatch::pause)
                  .nextBoolean(),
              System.nanoTime());
      shared.put(key, known);
    }
    return known.is();
  }

  public Receipt send(ChangeBatch batch, Dispatch dispatch) {
    for (int tries = 0; tries < 3; tries++) {
      Long token = tokens.get(dispatch.pipeline());
      if (token == null) {
        token =
            link.call(
                    request(Op.OPEN, dispatch).putString(ThisProcess.ID).finish(), dispatch::pause)
                .nextLong();
        // Whoever takes the lease after this look makes the token void before it sends.
        dispatch.requireLease();
        tokens.put(dispatch.pipeline(), token);
      }
      Receipt receipt = send(batch, dispatch, token);
      if (receipt != null) {
        return receipt;
      }
      tokens.remove(dispatch.pipeline(), token);
    }
    throw new PassingFault(
        "Another process keeps sending with this key and this pipeline name. Give each sender a key of its own");
  }

  /** Returns null if the receiver does not know the token. */
  private @Nullable Receipt send(ChangeBatch batch, Dispatch dispatch, long token) {
    WireReader in = link.call(encode(batch, dispatch, token), dispatch::pause);
    int kind = in.nextByte();
    while (kind == Reply.WORKING) {
      // A run that stopped now would send the unit again, which only some writers can absorb.
      Dispatch waiting = in.nextBoolean() ? dispatch : Dispatch.ALONE;
      in =
          link.call(
              about(Op.STATUS, dispatch, token)
                  .putString(batch.stream())
                  .putLong(batch.epoch())
                  .putLong(batch.sequence())
                  .finish(),
              waiting::pause);
      kind = in.nextByte();
    }
    return switch (kind) {
      case Reply.OK -> Receipt.accepted();
      case Reply.DONE -> receipt(batch.rows(), Reply.nextResult(in));
      case Reply.START_OVER -> Receipt.startOver(Addresses.oneLine(in.nextString()));
      case Reply.NOT_OPEN -> null;
      default ->
          throw new WireException("The receiver has given an answer of unknown kind " + kind);
    };
  }

  /** The rows are a message of their own, which the receiver can keep without unpacking it. */
  private byte[] encode(ChangeBatch batch, Dispatch dispatch, long token) {
    WireWriter page = new WireWriter().putRows(batch.rows());
    Batches.requireFit(batch, page, link.options().maxBytes());
    ChangeBatch label =
        new ChangeBatch(
            Rows.of(batch.schema(), List.of()),
            batch.purpose(),
            batch.stream(),
            batch.epoch(),
            batch.sequence(),
            batch.netChanges(),
            batch.startsTable(),
            batch.endsUnit());
    WireWriter out =
        about(Op.BATCH, dispatch, token)
            .putLong(dispatch.tolerated())
            .putBoolean(dispatch.hasRejects());
    return out.putBatch(label).putBytes(page.finish()).finishUncompressed();
  }

  private static WireWriter request(int op, Dispatch dispatch) {
    return new WireWriter().putByte(op).putString(dispatch.pipeline());
  }

  private WireWriter about(int op, Dispatch dispatch, long token) {
    return request(op, dispatch)
        .putLong(token)
        .putLong(Math.min(PATIENCE_MILLIS, link.options().timeout().toMillis() / 2));
  }

  /** Also gives the rejects of this batch by position, for a caller that is no pipeline. */
  private static Receipt receipt(Rows rows, UnitResult unit) {
    Map<RowContent, String> reasons = new HashMap<>();
    unit.rejects().forEach(reject -> reasons.put(RowContent.of(reject.row()), reject.reason()));
    Receipt receipt = Receipt.of(unit);
    for (int i = 0; i < rows.count() && !reasons.isEmpty(); i++) {
      String reason = reasons.get(RowContent.of(rows, i));
      receipt = reason == null ? receipt : receipt.reject(i, reason);
    }
    return receipt;
  }
}
