package dev.driftless.core;

import static java.util.Objects.requireNonNull;

import java.io.UncheckedIOException;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A {@link Transport} as a writer. It keeps one batch back, so as to mark the last of a unit. */
record TransportWriter(Transport transport, Retries retries, String label) implements BatchWriter {

  @Override
  public String destination() {
    return transport.destination();
  }

  @Override
  public WriterSession open() {
    return open(new Abort());
  }

  /** A session that stops resending once the attempt has failed. */
  WriterSession open(Abort abort) {
    return (state, outcomes) -> new Unit(outcomes, abort);
  }

  private final class Unit implements WriteUnit {
    private final Outcomes outcomes;
    private final Abort abort;
    private @Nullable ChangeBatch last;

    Unit(Outcomes outcomes, Abort abort) {
      this.abort = abort;
      this.outcomes = outcomes;
    }

    @Override
    public void write(ChangeBatch batch) {
      if (last != null) {
        send(last);
      }
      last = batch;
    }

    @Override
    public void settle(@Nullable Consumer<Rows> later) {
      if (last != null) {
        send(last.endingUnit());
      }
    }

    private void send(ChangeBatch batch) {
      Map<Integer, String> rejected = retries.call(label, abort, () -> sendOnce(batch)).rejected();
      Rows rows = batch.rows();
      long deleted = rows.deletionCount();
      int[] key = batch.schema().keyPositions();
      for (Map.Entry<Integer, String> reject : rejected.entrySet()) {
        if (reject.getKey() < 0 || reject.getKey() >= rows.count()) {
          throw new SyncException(
              "The transport rejected row %s of a batch of %s rows of %s"
                  .formatted(reject.getKey(), rows.count(), batch.schema().name()));
        }
        Row row = rows.get(reject.getKey());
        deleted -= row.isDeletion() ? 1 : 0;
        outcomes.rejected(new Reject(row, row.describe(key), "", "", reject.getValue(), true));
      }
      outcomes.deleted(deleted);
      outcomes.written(rows.count() - rejected.size() - deleted);
    }

    private Receipt sendOnce(ChangeBatch batch) {
      try {
        return requireNonNull(transport.send(batch), "The transport returned no receipt");
      } catch (UncheckedIOException e) {
        throw SyncException.unchecked(requireNonNull(e.getCause()));
      } catch (Exception e) {
        throw SyncException.unchecked(e);
      }
    }
  }
}
