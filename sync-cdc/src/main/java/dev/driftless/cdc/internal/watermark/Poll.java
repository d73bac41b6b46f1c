package dev.driftless.cdc.internal.watermark;

import dev.driftless.cdc.dialect.OpenWrites;
import dev.driftless.cdc.internal.CdcDialects;
import dev.driftless.cdc.internal.Moment;
import dev.driftless.core.Backlog;
import dev.driftless.core.ChangeSink;
import dev.driftless.core.Checkpoint;
import dev.driftless.core.LoadMode;
import dev.driftless.core.Run;
import dev.driftless.core.Scan;
import dev.driftless.core.SyncException;
import dev.driftless.core.TableLoad;
import dev.driftless.core.TableSchema;
import dev.driftless.core.internal.NetChanges;
import dev.driftless.jdbc.dialect.Access;
import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.dialect.Transaction;
import dev.driftless.jdbc.internal.Connections;
import dev.driftless.jdbc.internal.read.Loads;
import dev.driftless.jdbc.internal.read.Relation;
import dev.driftless.jdbc.internal.read.Snapshot;
import dev.driftless.jdbc.internal.read.Source;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One run of a watermark. The order matters: first a bound below which no new transaction writes,
 * then the transactions that are open, and only then the snapshot. The window moves to that bound
 * once those transactions have ended and a snapshot after their end has been read.
 */
public final class Poll {
  public static final String STREAM = "watermark";

  private final Run run;
  private final Rule rule;
  private final Connections database;
  private final OpenWrites writes;
  private final Relation relation;
  private final TableSchema schema;
  private final Subject subject;
  private final Windows windows;
  private final boolean blocksWriters;

  public Poll(Run run, Rule rule) {
    this.run = run;
    this.rule = rule;
    this.database = rule.source().database();
    this.writes = CdcDialects.of(database).openWrites();
    try (Transaction tx = database.begin(Access.READ)) {
      this.subject = Subject.find(tx, rule);
      this.blocksWriters = tx.dialect().sessions().readersBlockWriters(tx);
    }
    this.relation = subject.relation();
    this.schema = relation.schema();
    this.windows = new Windows(relation, subject.marks());
  }

  public static Optional<Backlog> backlog(Rule rule, Checkpoint checkpoint) {
    return rule.source()
        .database()
        .read(tx -> Subject.find(tx, rule).backlog(tx, Place.of(checkpoint)));
  }

  public void run() {
    run.announce(List.of(schema));
    Place first = subject.first(run);
    Place place = run.checkpoint(STREAM).map(Place::of).orElse(first);
    if (!place.rule().equals(first.rule())) {
      throw new SyncException(
          "Its checkpoint is for another table, column, condition or starting value, and going on from it could skip rows. Call resend() to start afresh");
    }
    if (!place.shape().equals(first.shape())) {
      run.notice(
          "The columns, rules or address of "
              + schema.name()
              + " have changed, so all its rows are sent again");
      if (place.loaded()) {
        // A load would not delete the rows that have left the filter since the last run.
        poll(place, new RowDigests());
      }
      place = first;
    }
    if (place.loaded()) {
      poll(place, run.attachment(STREAM).map(RowDigests::decode).orElseGet(RowDigests::new));
    } else if (!rule.start().isEmpty()) {
      poll(place, new RowDigests());
    } else {
      load(first, place);
    }
  }

  private void load(Place first, Place stored) {
    // The rows that an earlier try delivered are only as new as its window.
    boolean resuming = run.hasStartedLoading(schema);
    Step step = resuming ? new Step(stored, stored, Set.of()) : Step.take(first, subject, writes);
    try (Moment moment = moment(new Snapshot(database, tables()))) {
      Place place =
          resuming
              ? stored
              : heldBack(moment, first, step.next()).withUnsettled(open(moment, step));
      TableLoad load = moment.load(relation, run.wanted(schema));
      Scan window = resuming ? pages -> {} : windows.scan(moment, windows.from(place.low()), run);
      askAgainIfUnsettled(moment, place);
      moment.planned();
      deliver(sink -> sink.commit(place.checkpoint()));
      run.load(
          List.of(load), LoadMode.KEEP, Math.min(Loads.defaultParallelism(), database.lanes()));
      deliver(
          sink -> {
            sink.attach(Difference.digests(window, sink).encode());
            sink.commit(place.withLoaded().checkpoint());
          });
      nextPrune(place).ifPresent(run::dueAgain);
    }
    if (resuming) {
      poll(stored.withLoaded(), new RowDigests());
    }
  }

  private void poll(Place place, RowDigests before) {
    Step step = Step.take(place, subject, writes);
    Place from = step.from();
    if (!from.low().equals(place.low())) {
      run.notice(
          "The source's clock has been set back, so all rows of "
              + schema.name()
              + " are sent again");
    }
    try (Moment moment = moment(Snapshot.forOneReader(database, tables()))) {
      Set<String> open = open(moment, step);
      Place next = heldBack(moment, from, step.next()).withLoaded();
      Scan leaving = windows.scan(moment, windows.leaving(from.low(), next.low()), run);
      Scan window = windows.scan(moment, windows.from(next.low()), run);
      boolean prunes = nextPrune(place).filter(due -> !due.isAfter(Instant.now())).isPresent();
      Scan keys = prunes ? moment.scan(relation, run.wantedKeys(schema)) : null;
      moment.planned();
      deliver(
          sink -> {
            Difference difference = new Difference(before, sink);
            RowDigests after = difference.send(leaving, window);
            // A probe also sees rows that the pipeline's rules keep from being sent.
            boolean changed =
                difference.hasSent() || !next.tops().latest().equals(place.tops().latest());
            Place reached = changed ? next.withUnsettled(union(next.unsettled(), open)) : next;
            if (keys != null) {
              sink.prune(schema, keys);
              reached = reached.withPruned(System.currentTimeMillis());
            }
            boolean differs = !after.hasSameRowsAs(before) || !place.loaded();
            if (differs && !before.isWhole()) {
              run.notice(
                  "The window of "
                      + schema.name()
                      + " has more than "
                      + RowDigests.LIMIT
                      + " rows, so some were sent again unchanged");
            }
            if (differs) {
              sink.attach(after.encode());
            }
            if (differs || difference.hasSent() || !reached.equals(place)) {
              sink.commit(reached.checkpoint());
            }
            askAgainIfUnsettled(moment, reached);
            nextPrune(reached).ifPresent(run::dueAgain);
          });
    }
  }

  private List<TableName> tables() {
    return Source.tables(List.of(rule.source()));
  }

  /** Keeps the window where it is while rows that would leave it are uncommitted. */
  private Place heldBack(Moment moment, Place place, Place next) {
    return writes.showsRows()
            && InFlight.exists(database, moment, windows, windows.leaving(place.low(), next.low()))
        ? next.withLow(place.low())
        : next;
  }

  /** The transactions that may yet commit behind the rows of a snapshot, unseen by a probe. */
  private Set<String> open(Moment moment, Step step) {
    return run.isGuarded() ? union(step.open(), moment.ask(writes::open)) : step.open();
  }

  /** A late commit need not change what a probe sees, so the run must come again by itself. */
  private void askAgainIfUnsettled(Moment moment, Place place) {
    if (run.isGuarded()
        && (!place.unsettled().isEmpty()
            || (writes.showsRows()
                && InFlight.exists(database, moment, windows, windows.from(place.low()))))) {
      run.dueAgain(Instant.EPOCH);
    }
  }

  private Optional<Instant> nextPrune(Place place) {
    // After the clock was set back, the stored time would put the next off by as much.
    boolean known = place.pruned() < System.currentTimeMillis() + 60_000;
    Instant last = Instant.ofEpochMilli(known ? place.pruned() : 0);
    return Optional.ofNullable(rule.deletes()).flatMap(schedule -> schedule.next(last));
  }

  private static Set<String> union(Set<String> some, Set<String> others) {
    return Stream.concat(some.stream(), others.stream()).collect(Collectors.toSet());
  }

  private Moment moment(Snapshot snapshot) {
    return new Moment(snapshot, run.pageSize(), blocksWriters);
  }

  private void deliver(Consumer<ChangeSink> body) {
    run.deliver(new NetChanges(STREAM, body));
  }
}
