package dev.driftless.cdc.internal.watermark;

import dev.driftless.cdc.dialect.OpenWrites;
import dev.driftless.cdc.internal.CdcDialects;
import dev.driftless.cdc.internal.Moment;
import dev.driftless.core.Backlog;
import dev.driftless.core.ChangeSink;
import dev.driftless.core.ChangeStream;
import dev.driftless.core.Checkpoint;
import dev.driftless.core.LoadMode;
import dev.driftless.core.Rows;
import dev.driftless.core.Run;
import dev.driftless.core.Scan;
import dev.driftless.core.SyncException;
import dev.driftless.core.TableLoad;
import dev.driftless.core.TableSchema;
import dev.driftless.core.internal.Digests;
import dev.driftless.core.value.Bytes;
import dev.driftless.core.value.Kind;
import dev.driftless.core.value.Values;
import dev.driftless.jdbc.dialect.Access;
import dev.driftless.jdbc.dialect.Transaction;
import dev.driftless.jdbc.internal.Connections;
import dev.driftless.jdbc.internal.read.Loads;
import dev.driftless.jdbc.internal.read.Relation;
import dev.driftless.jdbc.internal.read.Snapshot;
import dev.driftless.jdbc.internal.read.Source;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One run of a watermark. The order matters: first a bound below which no new transaction writes,
 * then the transactions that are open, and only then the snapshot. The window moves to that bound
 * once those transactions have ended and a snapshot after their end has been read.
 */
public final class Poll {
  public static final String STREAM = "watermark";

  /** Most transactions are short, and one that is waited out does not hold the window back. */
  private static final Duration WAIT_AT_FIRST = Duration.ofSeconds(2);

  private static final Duration WAIT_LATER = Duration.ofMillis(50);

  /** The place to move to, and the transactions that were still open after the wait. */
  private record Step(Place next, Set<String> open) {}

  private final Run run;
  private final Rule rule;
  private final Connections database;
  private final OpenWrites writes;
  private final Relation relation;
  private final TableSchema schema;
  private final List<Mark> marks;
  private final Windows windows;
  private final boolean blocksWriters;

  public Poll(Run run, Rule rule) {
    this.run = run;
    this.rule = rule;
    this.database = rule.source().database();
    this.writes = CdcDialects.of(database).openWrites();
    try (Transaction tx = database.begin(Access.READ)) {
      this.relation = Source.describe(tx, List.of(rule.source())).get(0);
      this.marks = marks(tx, relation, rule);
      this.blocksWriters = tx.dialect().sessions().readersBlockWriters(tx);
    }
    this.schema = relation.schema();
    this.windows = new Windows(relation, marks);
  }

  private static List<Mark> marks(Transaction tx, Relation relation, Rule rule) {
    return IntStream.range(0, rule.expressions().size())
        .mapToObj(
            i ->
                new Mark(
                    tx,
                    relation,
                    rule.expressions().get(i),
                    rule.start().isEmpty() ? null : rule.start().get(i)))
        .toList();
  }

  private static String definition(Rule rule, List<Mark> marks) {
    Source source = rule.source();
    Bytes start = new Bytes(32);
    rule.start().forEach(value -> Values.writeAny(value, Kind.OTHER, start));
    return digest(
        List.of(
            source.name().schema(),
            source.name().name(),
            String.valueOf(source.query()),
            source.conditions(),
            marks.stream().map(Mark::definition).toList(),
            Arrays.toString(start.toArray())));
  }

  private static String digest(List<Object> parts) {
    return HexFormat.of().formatHex(Digests.sha256(parts.toString()), 0, 12);
  }

  public static Optional<Backlog> backlog(Rule rule, Checkpoint checkpoint) {
    Place place = Place.of(checkpoint);
    return rule.source()
        .database()
        .read(
            tx -> {
              List<Mark> marks =
                  marks(tx, Source.describe(tx, List.of(rule.source())).get(0), rule);
              return !place.loaded() || !place.rule().equals(definition(rule, marks))
                  ? Optional.empty()
                  : IntStream.range(0, marks.size())
                      .mapToObj(
                          i -> marks.get(i).backlog(tx, place.tops().latest().get(i), now(tx)))
                      .max(Comparator.comparingLong(Backlog::changes));
            });
  }

  private static Instant now(Transaction tx) {
    return Instant.ofEpochMilli(
        Long.parseLong(tx.strings("SELECT " + tx.dialect().sessions().clockMillis()).get(0)));
  }

  public void run() {
    run.announce(List.of(schema));
    Place first =
        Place.first(
            definition(rule, marks),
            digest(List.of(run.shape(schema), database.location())),
            System.currentTimeMillis());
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
    Step step = resuming ? new Step(stored, Set.of()) : step(first);
    try (Moment moment =
        moment(
            new Snapshot(
                database,
                rule.source().query() == null ? List.of(rule.source().name()) : List.of()))) {
      Place place =
          resuming ? stored : heldBack(moment, first, step.next()).withUnsettled(step.open());
      TableLoad load = moment.load(relation, run.wanted(schema));
      Scan window =
          resuming
              ? pages -> {}
              : windows.scan(moment, windows.from(place.low()), run.wanted(schema));
      askAgainIfUnsettled(moment, place);
      moment.planned();
      deliver(sink -> sink.commit(place.checkpoint()));
      run.load(
          List.of(load), LoadMode.KEEP, Math.min(Loads.defaultParallelism(), database.lanes()));
      deliver(
          sink -> {
            sink.attach(digests(window, sink).encode());
            sink.commit(place.withLoaded().checkpoint());
          });
      nextPrune(place).ifPresent(run::dueAgain);
    }
    if (resuming) {
      poll(stored.withLoaded(), new RowDigests());
    }
  }

  private void poll(Place place, RowDigests before) {
    Step step = step(place);
    try (Moment moment = moment(Snapshot.forOneReader(database))) {
      Place next = heldBack(moment, place, step.next()).withLoaded();
      Scan leaving =
          windows.scan(moment, windows.leaving(place.low(), next.low()), run.wanted(schema));
      Scan window = windows.scan(moment, windows.from(next.low()), run.wanted(schema));
      boolean prunes = nextPrune(place).filter(due -> !due.isAfter(Instant.now())).isPresent();
      Scan keys = prunes ? moment.scan(relation, run.wantedKeys(schema)) : null;
      moment.planned();
      deliver(
          sink -> {
            AtomicLong sent = new AtomicLong();
            RowDigests after = send(leaving, window, before, sink, sent);
            Place reached =
                sent.get() == 0 ? next : next.withUnsettled(union(next.unsettled(), step.open()));
            if (keys != null) {
              sink.prune(schema, keys);
              reached = reached.withPruned(System.currentTimeMillis());
            }
            boolean differs = !after.hasSameRowsAs(before) || !place.loaded();
            if (differs) {
              sink.attach(after.encode());
            }
            if (differs || sent.get() > 0 || !reached.equals(place)) {
              sink.commit(reached.checkpoint());
            }
            askAgainIfUnsettled(moment, reached);
            nextPrune(reached).ifPresent(run::dueAgain);
          });
    }
  }

  /** Sends the rows that the last run did not see, and returns the digests of the new window. */
  private RowDigests send(
      Scan leaving, Scan window, RowDigests before, ChangeSink sink, AtomicLong sent) {
    RowDigests after = new RowDigests();
    BiConsumer<Scan, LongConsumer> sendNew =
        (scan, seen) ->
            scan.read(
                page ->
                    sink.write(
                        page,
                        rows -> {
                          Rows fresh =
                              rows.filter(
                                  row -> {
                                    long digest = after.digest(rows, row);
                                    seen.accept(digest);
                                    return !before.take(digest);
                                  });
                          sent.addAndGet(fresh.count());
                          return fresh;
                        }));
    sendNew.accept(leaving, digest -> {});
    if (!before.isWhole()) {
      if (digests(window, sink).hasSameRowsAs(before)) {
        return before;
      }
      run.notice(
          "The window of "
              + schema.name()
              + " has more than "
              + RowDigests.LIMIT
              + " rows, so some were sent again unchanged");
    }
    sendNew.accept(window, after::add);
    return after;
  }

  /**
   * Of the rows as the destination would get them, so that no hidden value can be guessed from
   * them.
   */
  private static RowDigests digests(Scan window, ChangeSink sink) {
    RowDigests digests = new RowDigests();
    window.read(
        page ->
            sink.write(
                page,
                rows -> {
                  IntStream.range(0, rows.count())
                      .forEach(row -> digests.add(digests.digest(rows, row)));
                  return rows.slice(0, 0);
                }));
    return digests;
  }

  private Step step(Place place) {
    try (Transaction tx = database.begin(Access.READ)) {
      Instant now = now(tx);
      Bounds top = Bounds.of(marks.stream().map(mark -> mark.top(tx, now)).toList());
      Place.Tops tops = place.tops().seeing(top, now.toEpochMilli(), rule.lookBack());
      Bounds bound =
          Bounds.of(
              IntStream.range(0, marks.size())
                  .mapToObj(
                      i ->
                          marks
                              .get(i)
                              .bound(tx, top.get(i), tops.old().get(i), place.low().get(i), rule))
                  .toList());
      Set<String> open = waitOut(tx, writes.open(tx), place.loaded() ? WAIT_LATER : WAIT_AT_FIRST);
      Set<String> awaited = writes.stillOpen(tx, place.awaited());
      Bounds low =
          open.isEmpty()
              ? bound
              : !place.awaited().isEmpty() && awaited.isEmpty() ? place.pending() : place.low();
      boolean waitsAnew = !open.isEmpty() && awaited.isEmpty() && !bound.equals(low);
      boolean waitsOn = !open.isEmpty() && !awaited.isEmpty();
      return new Step(
          new Place(
              place.rule(),
              place.shape(),
              place.loaded(),
              low,
              waitsAnew ? bound : waitsOn ? place.pending() : Bounds.NONE,
              waitsAnew ? open : waitsOn ? awaited : Set.of(),
              writes.stillOpen(tx, place.unsettled()),
              tops,
              place.pruned()),
          open);
    }
  }

  private Set<String> waitOut(Transaction tx, Set<String> open, Duration time) {
    long deadline = System.nanoTime() + time.toNanos();
    Set<String> left = open;
    while (!left.isEmpty()
        && deadline - System.nanoTime() > 0
        && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
      left = writes.stillOpen(tx, left);
    }
    return left;
  }

  /** Keeps the window where it is while rows that would leave it are uncommitted. */
  private Place heldBack(Moment moment, Place place, Place next) {
    return writes.showsRows()
            && InFlight.exists(database, moment, windows, windows.leaving(place.low(), next.low()))
        ? next.withLow(place.low())
        : next;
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
    Instant last = Instant.ofEpochMilli(Math.min(place.pruned(), System.currentTimeMillis()));
    return Optional.ofNullable(rule.deletes()).flatMap(schedule -> schedule.next(last));
  }

  private static Set<String> union(Set<String> some, Set<String> others) {
    return Stream.concat(some.stream(), others.stream()).collect(Collectors.toSet());
  }

  private Moment moment(Snapshot snapshot) {
    return new Moment(snapshot, run.pageSize(), blocksWriters);
  }

  private void deliver(Consumer<ChangeSink> body) {
    run.deliver(
        new ChangeStream() {
          @Override
          public void read(@Nullable Checkpoint from, ChangeSink sink) {
            body.accept(sink);
          }

          @Override
          public boolean hasNetChanges() {
            return true;
          }

          @Override
          public String id() {
            return STREAM;
          }
        });
  }
}
