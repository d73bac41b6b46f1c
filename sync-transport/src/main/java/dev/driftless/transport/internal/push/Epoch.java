package dev.driftless.transport.internal.push;

import dev.driftless.core.ChangeBatch;
import dev.driftless.core.PassingFault;
import dev.driftless.core.Purpose;
import dev.driftless.core.StateTransaction;
import dev.driftless.core.SyncException;
import dev.driftless.core.UnitResult;
import dev.driftless.core.WriteUnit;
import dev.driftless.core.WriterSession;
import dev.driftless.transport.internal.Batches;
import dev.driftless.transport.internal.Outline;
import dev.driftless.transport.internal.Preparation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Applies the units of one epoch of a sender's pipeline, through one session of the writer.
 * Thread-safe.
 */
final class Epoch implements AutoCloseable {
  final String process;
  final long number;

  private final Destination destination;
  private final Ledger ledger;
  private final Preparation preparation = new Preparation();
  private @Nullable WriterSession session;
  private volatile boolean cancelled;

  Epoch(String process, long number, Destination destination, Ledger ledger) {
    this.process = process;
    this.number = number;
    this.destination = destination;
    this.ledger = ledger;
  }

  /** Makes its units roll back at their next page. */
  void cancel() {
    cancelled = true;
  }

  private void check() {
    if (cancelled) {
      throw new PassingFault(
          "The unit was given up, as the receiver is closing or a later unit has begun");
    }
  }

  boolean made(Ledger.Mark mark) {
    return mark.process().equals(process) && mark.epoch() == number;
  }

  UnitResult apply(StagedUnit unit, String stream, long sequence, Budget budget) {
    check();
    WriterSession prepared = prepare(unit.outline());
    UnitTally tally = new UnitTally(budget, destination.maxBytes());
    UnitResult result;
    try {
      result = ledger.inTransaction(state -> write(prepared, state, unit, tally, stream, sequence));
    } catch (UnitTally.OverBudget e) {
      return tally.givenUp(unit);
    }
    return new UnitResult(
        true, result.written(), result.deleted(), result.rejects(), finish(prepared));
  }

  private synchronized WriterSession prepare(Outline unit) {
    WriterSession open = session != null ? session : destination.writer().open();
    session = open;
    preparation.ensure(
        unit,
        () -> {
          open.prepare(unit.tables(), unit.purpose());
          if (unit.purpose() == Purpose.CHANGES) {
            ledger.follow(unit.tables());
          }
        });
    return open;
  }

  private UnitResult write(
      WriterSession prepared,
      @Nullable StateTransaction state,
      StagedUnit unit,
      UnitTally tally,
      String stream,
      long sequence) {
    // This finds a commit that was in doubt, and one of an earlier receiver.
    Optional<Ledger.Mark> done =
        Optional.ofNullable(state)
            .flatMap(stored -> Ledger.last(stream, stored))
            .filter(mark -> made(mark) && mark.sequence() >= sequence);
    if (done.isPresent()) {
      return done.get().sequence() == sequence
          ? done.get().result()
          : new UnitResult(true, 0, 0, List.of(), List.of());
    }
    try (WriteUnit write = prepared.begin(state, tally)) {
      unit.forEach(
          batch -> {
            check();
            write.write(prepared.compares() ? batch : withoutComparing(batch));
          });
      write.settle(null);
      UnitResult result = tally.committed(unit, state == null ? () -> {} : state::keepAlive);
      check();
      write.commit();
      if (state != null) {
        Ledger.store(stream, new Ledger.Mark(process, number, sequence, result), state);
        state.commit();
      }
      return result;
    }
  }

  private static ChangeBatch withoutComparing(ChangeBatch batch) {
    if (batch.purpose() == Purpose.KEYS) {
      throw new SyncException(
          "Deletions from %s cannot be synced, as the receiver's writer cannot read keys. Use a JdbcWriter"
              .formatted(batch.schema().name()));
    }
    return batch.purpose() == Purpose.RECONCILE
        ? Batches.with(batch, batch.rows(), Purpose.CHANGES)
        : batch;
  }

  /** The rows are committed by now, so a failure is only told. */
  private synchronized List<String> finish(WriterSession prepared) {
    List<String> notices = new ArrayList<>();
    try {
      prepared.finish(notices::add);
    } catch (SyncException e) {
      notices.add("The receiver could not make its tables ready for use: " + e.getMessage());
    }
    return notices;
  }

  /** Once none of its units is being applied. */
  @Override
  public synchronized void close() {
    try (WriterSession open = session) {
      session = null;
    }
  }
}
