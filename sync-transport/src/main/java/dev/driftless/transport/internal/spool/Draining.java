package dev.driftless.transport.internal.spool;

import dev.driftless.core.Backlog;
import dev.driftless.core.ChangeBatch;
import dev.driftless.core.ChangeDetector;
import dev.driftless.core.ChangeSink;
import dev.driftless.core.ChangeStream;
import dev.driftless.core.Checkpoint;
import dev.driftless.core.PassingFault;
import dev.driftless.core.Purpose;
import dev.driftless.core.Run;
import dev.driftless.core.SyncException;
import dev.driftless.core.TableSchema;
import dev.driftless.transport.internal.Batches;
import dev.driftless.transport.internal.Outline;
import dev.driftless.transport.internal.Preparation;
import dev.driftless.transport.wire.WireException;
import dev.driftless.transport.wire.WireReader;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Delivers a spool's units, each as one unit of the pipeline. Immutable. */
public final class Draining implements ChangeDetector {
  private final Feed feed;
  private final int maxBytes;
  private final Duration poll;

  public Draining(Feed feed, int maxBytes, Duration poll) {
    this.feed = feed;
    this.maxBytes = maxBytes;
    this.poll = poll;
  }

  @Override
  public void open(Run run) {
    new Draining(feed.during(run), maxBytes, poll).drain(run);
  }

  private void drain(Run run) {
    while (true) {
      Optional<Head> head = feed.head();
      if (head.isPresent()) {
        Reading reading = new Reading(run, head.get());
        run.deliver(reading);
        if (!reading.replaced) {
          return;
        }
      } else if (!run.pause(poll)) {
        run.notice("Nothing has ever been written to this spool");
        return;
      }
    }
  }

  @Override
  public String strategy() {
    return "a spool";
  }

  /** The spool keeps what has not been delivered, so its checkpoint must outlive a resend. */
  @Override
  public boolean captures() {
    return true;
  }

  @Override
  public Optional<Backlog> backlog(
      String pipeline, Function<String, Optional<Checkpoint>> checkpoints) {
    long rows =
        feed.head()
            .map(
                head ->
                    head.last().rows()
                        - Place.of(checkpoints.apply(head.stream()).orElse(null)).rows())
            .orElse(0L);
    return Optional.of(
        new Backlog(Math.max(0, rows), rows > 0 ? Optional.empty() : Optional.of(Duration.ZERO)));
  }

  /** One spool during one run. */
  private final class Reading implements ChangeStream {
    private final Run run;
    private final Head head;
    private final Preparation preparation = new Preparation();
    private volatile Place delivered = Place.START;
    private Place read = Place.START;
    private @Nullable Label unit;
    private long epoch;

    /** Whether the folder has come to hold another spool. */
    boolean replaced;

    Reading(Run run, Head head) {
      this.run = run;
      this.head = head;
    }

    @Override
    public String id() {
      return head.stream();
    }

    /** The next fetch carries it. */
    @Override
    public void acknowledge(Checkpoint checkpoint) {
      delivered = Place.of(checkpoint);
    }

    @Override
    public void read(@Nullable Checkpoint from, ChangeSink sink) {
      if (run.resends("") > 0) {
        run.notice("A spool cannot send rows again. Call resend() on the pipeline that fills it");
      }
      read = Place.of(from);
      Cursor cursor = new Cursor(read.unit() + 1, 0);
      // A single run must end even if the spool is filled faster than it is read.
      long goal = head.last().unit();
      while (true) {
        Portion portion = feed.fetch(head.id(), delivered, cursor);
        replaced = !portion.head().id().equals(head.id());
        if (portion.pieces().isEmpty() && unit != null) {
          throw new PassingFault("The spool was replaced in the middle of a unit");
        }
        cursor = portion.next();
        portion.pieces().forEach(piece -> take(piece, portion.head(), sink));
        if (portion.pieces().isEmpty() || (read.unit() >= goal && unit == null)) {
          sink.await();
          if (!portion.pieces().isEmpty()) {
            goal = acknowledgeNow().last().unit();
          }
          if (replaced || !run.pause(goal > read.unit() ? Duration.ZERO : poll)) {
            return;
          }
        }
      }
    }

    private Head acknowledgeNow() {
      return feed.fetch(head.id(), delivered, new Cursor(Long.MAX_VALUE, 0)).head();
    }

    private void take(Portion.Piece piece, Head now, ChangeSink sink) {
      Label open = unit;
      if (piece.kind == Portion.Piece.LABEL && open == null) {
        begin(decode(() -> Label.decode(piece.message)), now, sink);
      } else if (piece.kind == Portion.Piece.BATCH && open != null) {
        ChangeBatch batch = decode(() -> WireReader.open(piece.message, maxBytes).nextBatch());
        if (!open.outline().tables().contains(batch.schema())) {
          throw damaged("has a batch of a table that its label lacks");
        }
        sink.relay(
            Batches.with(batch, batch.rows().as(feed.admit(batch.schema())), batch.purpose()));
      } else if (piece.kind == Portion.Piece.END && open != null) {
        read = open.place();
        unit = null;
        sink.commit(read.checkpoint());
      } else {
        throw damaged("came in the wrong order");
      }
    }

    private void begin(Label label, Head now, ChangeSink sink) {
      if (!label.spool().equals(head.id())
          || label.place().unit() != read.unit() + 1
          || label.before() != read.stamp()) {
        throw damaged(
            "does not follow the unit that was delivered last. It was renamed, or the folder was restored from a backup");
      }
      Outline outline = label.outline();
      // What a destination found out for one load, such as that a table is empty, is not true of
      // the next.
      if (label.epoch() != epoch && outline.purpose() != Purpose.CHANGES) {
        preparation.forget();
      }
      epoch = label.epoch();
      preparation.ensure(
          outline,
          () ->
              sink.prepare(
                  outline.tables().stream().map(feed::admit).toList(),
                  outline.purpose(),
                  now.tables()));
      refuseOthersRows(label, sink);
      unit = label;
    }

    private void refuseOthersRows(Label label, ChangeSink sink) {
      for (TableSchema table : label.outline().tables()) {
        if (label.filtered().contains(table.name()) && !run.keepsDeleted()) {
          sink.await();
          if (run.isShared(feed.admit(table))) {
            throw new SyncException(
                ("The spool file %s deletes the rows of %s that fail its writer's filter, and they may be another pipeline's."
                        + " Add sharedTarget() to the spool that is filled, and apply the units that wait with keepDeleted()")
                    .formatted(feed.nameOf(label.place().unit()), table.name()));
          }
        }
      }
    }

    private <T> T decode(Supplier<T> decoding) {
      try {
        return decoding.get();
      } catch (WireException e) {
        throw new SyncException(
            "The spool file " + feed.nameOf(read.unit() + 1) + " cannot be read. " + e.getMessage(),
            e);
      }
    }

    private SyncException damaged(String how) {
      return UnitFile.damaged(feed.nameOf(read.unit() + 1), how);
    }
  }
}
