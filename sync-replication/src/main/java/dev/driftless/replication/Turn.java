package dev.driftless.replication;

import dev.driftless.core.StateTransaction;
import dev.driftless.jdbc.dialect.Transaction;
import dev.driftless.jdbc.internal.state.JdbcStateTransaction;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * One transaction of a node. Only one runs at a time, in all hosts, which is why ids follow commit
 * order. For one thread.
 *
 * <p>Ids are drawn from the clock, with a random step. A database that is restored therefore does
 * not use an id twice, and its neighbors notice.
 */
final class Turn {
  private static final int IDS_IN_A_MILLISECOND = 1000;

  final JdbcStateTransaction state;
  final Transaction tx;
  final Head head;

  /** The node's time at the start. */
  final long now;

  private final Runnable onProgress;
  private final Map<String, Link> links = new HashMap<>();
  private final Map<String, Kept> kept = new HashMap<>();
  private @Nullable Logged last;

  Turn(StateTransaction state, long skew, Runnable onProgress) {
    this.state = (JdbcStateTransaction) state;
    this.tx = this.state.transaction();
    this.head = Head.read(state);
    this.now = Store.clock(tx) + skew;
    this.onProgress = onProgress;
  }

  /** No entry with this id was logged after this time. */
  static long millis(long id) {
    return id / IDS_IN_A_MILLISECOND;
  }

  /** No entry that was logged after this time has a lower id. */
  static long id(long millis) {
    return millis * IDS_IN_A_MILLISECOND;
  }

  ChangeLog log() {
    return new ChangeLog(state);
  }

  Link link(String child) {
    return links.computeIfAbsent(child, name -> Link.read(state, name));
  }

  Kept kept(String source) {
    return kept.computeIfAbsent(source, name -> new Kept(state, name));
  }

  long newlyKept() {
    return kept.values().stream().mapToLong(Kept::puts).sum();
  }

  /** Shows other hosts that a long turn is alive. */
  void progress() {
    onProgress.run();
  }

  /** Adds an entry, and returns its id. */
  long append(String source, String to, Entry entry) {

    long id =
        Math.max(head.last, id(now)) + ThreadLocalRandom.current().nextInt(1, IDS_IN_A_MILLISECOND);
    Logged logged =
        new Logged(head.last, source, to, entry.at(Cursor.after(id), false).with(Payload.none()));
    ChangeLog.add(state, logged, entry.payload());
    head.note(logged);
    last = logged;
    return id;
  }

  /** Adds an entry without rows, and returns its id. */
  long mark() {
    return append(Logged.HERE, Logged.ALL, Entry.mark(Cursor.after(0), false));
  }

  /** Has every child reload. */
  void reset() {
    head.resetAt = mark();
  }

  /**
   * Stores what has changed. The caller commits.
   *
   * @param whole whether the entries so far can be applied without those that follow
   */
  void finish(boolean whole) {
    if (last != null && whole) {
      ChangeLog.put(
          state,
          new Logged(
              last.previous(),
              last.source(),
              last.to(),
              last.entry().at(last.entry().cursor(), true)));
    }
    head.store(state);
    links.values().forEach(link -> link.store(state));
    kept.values().forEach(changes -> changes.store(state));
  }
}
