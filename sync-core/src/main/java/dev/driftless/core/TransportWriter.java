package dev.driftless.core;

import static java.util.Objects.requireNonNull;

import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A {@link Transport} as a writer. It keeps one batch back, so as to mark the last of a unit. */
record TransportWriter(Transport transport, Retries retries, String pipeline)
    implements BatchWriter {

  @Override
  public String destination() {
    return transport.destination();
  }

  @Override
  public WriterSession open() {
    return open(new Abort(), new MemoryStore(), Duration.ZERO);
  }

  /** A session that stops sending once the attempt has failed, or has lost its lease. */
  WriterSession open(Abort abort, Lease lease, Duration term) {
    return new Session(new Sender(abort, lease, term));
  }

  private static <T> T unchecked(Callable<T> call) {
    try {
      return requireNonNull(call.call(), "The transport returned no receipt");
    } catch (UncheckedIOException e) {
      throw SyncException.unchecked(requireNonNull(e.getCause()));
    } catch (Exception e) {
      throw SyncException.unchecked(e);
    }
  }

  /** What the calls of one attempt share. */
  private static final class Sender {
    final Abort abort;
    final Queue<Runnable> atEnd = new ConcurrentLinkedQueue<>();
    private final Lease lease;
    private final long trustedNanos;
    private volatile long heldAt = System.nanoTime();

    Sender(Abort abort, Lease lease, Duration term) {
      this.abort = abort;
      this.lease = lease;
      this.trustedNanos = term.toNanos() / 2;
    }

    void requireLease() {
      long now = System.nanoTime();
      if (!lease.renew()) {
        throw new SyncException("Another host has taken over its lease");
      }
      heldAt = now;
    }

    /** A host that wakes up could otherwise send before its heartbeat has found out. */
    void requireRecentLease() {
      if (System.nanoTime() - heldAt > trustedNanos) {
        requireLease();
      }
    }
  }

  private class Call implements Dispatch {
    final Sender sender;

    Call(Sender sender) {
      this.sender = sender;
    }

    @Override
    public String pipeline() {
      return pipeline;
    }

    @Override
    public void pause(Duration time) {
      sender.abort.pause(time.plusNanos(999_999).toMillis());
      sender.requireRecentLease();
    }

    @Override
    public void requireLease() {
      sender.requireLease();
    }

    @Override
    public void atEnd(Runnable release) {
      sender.atEnd.add(release);
    }
  }

  private final class Session extends Call implements WriterSession {
    private final Set<String> notices = ConcurrentHashMap.newKeySet();

    Session(Sender sender) {
      super(sender);
    }

    @Override
    public WriteUnit begin(@Nullable StateTransaction state, Outcomes outcomes) {
      return new Unit(outcomes, this);
    }

    @Override
    public List<Placement> prepare(List<TableSchema> tables, Purpose purpose) {
      return unchecked(() -> transport.prepare(tables, purpose, this));
    }

    @Override
    public boolean isShared(TableSchema table) {
      return unchecked(() -> transport.isShared(table, this));
    }

    @Override
    public void filters(TableSchema table) {
      transport.filters(table);
    }

    @Override
    public boolean compares() {
      return transport.compares();
    }

    @Override
    public int parallelism() {
      return transport.parallelism();
    }

    @Override
    public void finish(Consumer<String> report) {
      notices.forEach(report);
    }

    @Override
    public void close() {
      sender.atEnd.forEach(Runnable::run);
    }
  }

  private final class Unit extends Call implements WriteUnit {
    private final Outcomes outcomes;
    private final Session session;
    private @Nullable ChangeBatch last;
    private long written;
    private long deleted;
    private long progress;

    Unit(Outcomes outcomes, Session session) {
      super(session.sender);
      this.session = session;
      this.outcomes = outcomes;
    }

    @Override
    public long tolerated() {
      return outcomes.tolerated();
    }

    @Override
    public boolean hasRejects() {
      return outcomes.hasRejects();
    }

    @Override
    public void progressed() {
      progress++;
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
      outcomes.written(written);
      outcomes.deleted(deleted);
    }

    private void send(ChangeBatch batch) {
      Receipt receipt =
          retries.call(
              "Pipeline " + pipeline,
              sender.abort,
              () -> {
                sender.requireRecentLease();
                return unchecked(() -> transport.send(batch, this));
              },
              () -> progress);
      if (receipt.lost().isPresent()) {
        throw new PassingFault(receipt.lost().get());
      }
      receipt.unit().ifPresentOrElse(this::count, () -> count(batch.rows(), receipt.rejected()));
    }

    private void count(UnitResult unit) {
      unit.rejects().forEach(outcomes::rejected);
      if (!unit.committed()) {
        throw new SyncException(
            "The transport gave up a unit for its " + unit.rejects().size() + " bad rows");
      }
      written = unit.written();
      deleted = unit.deleted();
      session.notices.addAll(unit.notices());
    }

    private void count(Rows rows, Map<Integer, String> rejected) {
      long deletions = rows.deletionCount();
      int[] key = rows.schema().keyPositions();
      for (Map.Entry<Integer, String> reject : rejected.entrySet()) {
        if (reject.getKey() < 0 || reject.getKey() >= rows.count()) {
          throw new SyncException(
              "The transport rejected row %s of a batch of %s rows of %s"
                  .formatted(reject.getKey(), rows.count(), rows.schema().name()));
        }
        Row row = rows.get(reject.getKey());
        deletions -= row.isDeletion() ? 1 : 0;
        outcomes.rejected(new Reject(row, row.describe(key), "", "", reject.getValue(), true));
      }
      deleted += deletions;
      written += rows.count() - rejected.size() - deletions;
    }
  }
}
