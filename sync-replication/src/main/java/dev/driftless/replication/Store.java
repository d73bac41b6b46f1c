package dev.driftless.replication;

import dev.driftless.core.Lease;
import dev.driftless.core.PassingFault;
import dev.driftless.core.StateStore;
import dev.driftless.core.StateTransaction;
import dev.driftless.core.StateView;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.dialect.Transaction;
import dev.driftless.jdbc.internal.Connections;
import java.time.Duration;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;

/** A node's durable state, and the turns in which it changes. Thread-safe. */
final class Store {
  /** The capture runs as this pipeline, and all other turns take its lease too. */
  static final String PIPELINE = "driftless replication";

  private static final Duration TERM = Duration.ofSeconds(15);

  final Connections database;
  final StateStore states;
  final StateView view;

  /** Held for each turn and each capture, so that those of one host need not poll for the lease. */
  final ReentrantLock lock = new ReentrantLock(true);

  private final long skew;

  Store(Database db, long skew) {
    this.database = db.connections();
    this.states = db.stateStore();
    this.view = states.view(PIPELINE);
    this.skew = skew;
  }

  static long clock(Transaction tx) {
    return tx.query(
            tx.dialect().selectValues(tx.dialect().sessions().clockMillis()), row -> row.getLong(1))
        .get(0);
  }

  /** The node's time, which is that of its database. */
  long now() {
    return database.ask(Store::clock) + skew;
  }

  /** What turns the database's stamps into the node's time. Only tests set it. */
  long skew() {
    return skew;
  }

  Head head() {
    return Head.read(view);
  }

  ChangeLog log() {
    return new ChangeLog(view);
  }

  void change(Consumer<Turn> work) {
    boolean unused =
        take(
            turn -> {
              work.accept(turn);
              return true;
            });
  }

  <T> T take(Function<Turn, T> work) {
    lock.lock();
    try (Lease lease = states.acquire(PIPELINE, TERM).orElseThrow(Store::busy);
        StateTransaction state = lease.begin()) {
      Turn turn = new Turn(state, skew, renewing(lease, state));
      T result = work.apply(turn);
      turn.finish(true);
      state.commit();
      return result;
    } finally {
      lock.unlock();
    }
  }

  static PassingFault busy() {
    return new PassingFault("Another host is busy with this node");
  }

  private Runnable renewing(Lease lease, StateTransaction state) {
    long[] renewed = {System.nanoTime()};
    return () -> {
      // Where one transaction writes at a time, no other host can take the lease meanwhile.
      if (System.nanoTime() - renewed[0] > TERM.toNanos() / 6
          && !database.dialect().sessions().singleWriter()) {
        renewed[0] = System.nanoTime();
        state.keepAlive();
        if (!lease.renew()) {
          throw busy();
        }
      }
    };
  }
}
