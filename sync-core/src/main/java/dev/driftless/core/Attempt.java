package dev.driftless.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.driftless.core.internal.LogContext;
import dev.driftless.core.internal.NetChanges;
import dev.driftless.core.internal.compare.ComparingRun;
import dev.driftless.core.internal.compare.HashLog;
import dev.driftless.core.internal.compare.ShapedSink;
import dev.driftless.core.internal.compare.Shaping;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One try at a run, under a lease. A passing fault ends it, and the next starts from the state. */
final class Attempt implements ComparingRun, AutoCloseable {
  /** How often a run that follows its source has the destination made ready for use. */
  private static final Duration BETWEEN_FINISHES = Duration.ofSeconds(2);

  private final Settings settings;
  private final Occasion occasion;
  private final StateView state;
  private final Lease lease;
  private final Tally tally;
  private final Abort abort;
  private final RejectLog rejects;
  private final Shapes shapes;
  private final FollowedTables followed;
  private final KeyChanges keyChanges = new KeyChanges(this);
  private final WriterSession session;
  private final Set<TableSchema> prepared = ConcurrentHashMap.newKeySet();
  private final Map<String, Placement> placed = new ConcurrentHashMap<>();
  private final Map<List<Object>, HashLog> logs = new ConcurrentHashMap<>();
  private Orders orders = Orders.NONE;
  private boolean resending;
  private long dueAgainMillis = Long.MAX_VALUE;
  private long finishedAdvances;
  private long finishedAt = System.nanoTime() - BETWEEN_FINISHES.toNanos();
  private boolean finished;

  Attempt(
      Settings settings,
      Occasion occasion,
      StateView state,
      Lease lease,
      Tally tally,
      Abort abort) {
    this.occasion = occasion;
    this.settings = settings;
    this.state = state;
    this.lease = lease;
    this.tally = tally;
    this.abort = abort;
    this.rejects = new RejectLog(state);
    this.shapes = new Shapes(settings.rules());

    this.session =
        settings.writer() instanceof TransportWriter transport
            ? transport.open(abort, lease, settings.leaseTerm())
            : settings.writer().open();
    this.followed = new FollowedTables(state, lease, tally, sharesTransactions() ? null : session);
  }

  @Override
  public String pipeline() {
    return settings.name();
  }

  @Override
  public PageSize pageSize() {
    return settings.pageSize();
  }

  @Override
  public String destination() {
    return session.location();
  }

  @Override
  public StateView state() {
    return state;
  }

  @Override
  public void announce(List<TableSchema> tables) {
    announce(tables, Purpose.CHANGES, Set.of());
  }

  /** Announces tables, and the names of others whose columns are not known yet. */
  void announce(List<TableSchema> tables, Purpose purpose, Set<String> others) {
    shapes.expect(others);
    List<Shape> announced = shapes.announce(tables);
    prepare(announced.stream().map(Shape::output).toList(), purpose);
    followed.list(announced, others.stream().map(shapes::outputName).toList());
    if (reconciles()) {
      keyChanges.follow(announced.stream().map(Shape::output).toList());
    }
  }

  @Override
  public boolean isShared(TableSchema table) {
    return followed.isShared(shapes.of(table).output());
  }

  FollowedTables followed() {
    return followed;
  }

  /** Whether a row that fails the rules' filter is sent as a deletion. */
  boolean deletesFiltered(Shape shape) {
    return !keepsDeleted() && !followed.wasShared(shape.output());
  }

  @Override
  public Optional<Checkpoint> checkpoint(String stream) {
    return StreamSink.checkpoint(state, stream);
  }

  @Override
  public Optional<byte[]> attachment(String stream) {
    return Optional.ofNullable(state.get(StreamSink.ATTACHMENTS, stream.getBytes(UTF_8)));
  }

  @Override
  public TableSchema wanted(TableSchema table) {
    return shapes.of(table).wanted();
  }

  @Override
  public TableSchema wantedKeys(TableSchema table) {
    return shapes.of(table).wantedKeys();
  }

  @Override
  public String shape(TableSchema table) {
    return shapes.of(table).definition();
  }

  @Override
  public String keyShape(TableSchema table) {
    return shapes.of(table).keyDefinition();
  }

  @Override
  public boolean hasStartedLoading(TableSchema table) {
    return Load.hasStarted(state, shapes.of(table).output().name());
  }

  @Override
  public long resends(String table) {
    return orders.resendsOf(table);
  }

  @Override
  public boolean isGuarded() {
    return occasion.guarded();
  }

  @Override
  public void dueAgain(Instant at) {
    dueAgainMillis = Math.min(dueAgainMillis, at.toEpochMilli());
  }

  @Override
  public boolean pause(Duration time) {
    if (!occasion.following()) {
      return false;
    }
    occasion.caughtUp().run();
    tally.caughtUp();
    long deadline = System.nanoTime() + time.toNanos();
    if (tally.advances() != finishedAdvances
        && System.nanoTime() - finishedAt >= BETWEEN_FINISHES.toNanos()) {
      finishedAdvances = tally.advances();
      finishedAt = System.nanoTime();
      session.finish(tally::notice);
      compactLogs();
    }
    do {
      if (occasion.yielding().getAsBoolean()) {
        return false;
      }
      abort.pause(
          Math.min(100, TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime() + 999_999)));
    } while (deadline - System.nanoTime() > 0);
    followed.lookAgain();
    return true;
  }

  @Override
  public Shaping shaping(TableSchema table) {
    return new AppliedRules(shapes.of(table), abort);
  }

  @Override
  public Placement placement(TableSchema table) {
    return placed.getOrDefault(shapes.of(table).output().name(), Placement.UNKNOWN);
  }

  @Override
  public boolean startsAnew(String stream) {
    return settings.store() != null ? checkpoint(stream).isEmpty() : resending;
  }

  @Override
  public void requireRunning() {
    abort.check();
  }

  @Override
  public boolean mayHaveRejects() {
    return rejects.mayHaveAny();
  }

  @Override
  public boolean isRejected(Row sent) {
    return rejects.has(sent, state);
  }

  @Override
  public void store(Consumer<StateTransaction> change) {
    abort.check();
    try (StateTransaction transaction = lease.begin()) {
      change.accept(transaction);
      transaction.commit();
    }
  }

  @Override
  public HashLog log(String prefix, TableSchema output) {
    return log(prefix, output, state);
  }

  /** A log, which is opened through this view if it is new, or its key has other types now. */
  HashLog log(String prefix, TableSchema output, StateView now) {
    return logs.compute(
        List.of(prefix, output.name(), output.key()),
        (id, open) ->
            open != null && open.schema().equals(HashLog.schemaFor(output))
                ? open
                : new HashLog(state, now, prefix, output));
  }

  private void compactLogs() {
    // Keys alone are small, and only a reconciliation reads them.
    int factor = reconciles() && session.readsBack() ? 4 : 2;
    logs.values().forEach(log -> log.compactIfDue(factor, this::store));
  }

  /**
   * Whether deliveries are remembered for {@link ChangeSink#reconcile}, whatever the destination.
   */
  boolean reconciles() {
    return settings.remembersDeliveries() && settings.captures();
  }

  /** Present if deliveries are to be remembered. */
  Optional<Deliveries> deliveries() {
    return reconciles() || (settings.remembersDeliveries() && !session.readsBack())
        ? Optional.of(new Deliveries(this))
        : Optional.empty();
  }

  @Override
  public void deliverShaped(String stream, Consumer<ShapedSink> body) {
    deliver(new NetChanges(stream, sink -> body.accept((ShapedSink) sink)));
  }

  /** Takes the orders, and whether they have a resend that no run in this host has carried out. */
  void obey(Orders given, boolean unheeded) {
    orders = given;
    resending = unheeded;
  }

  long dueAgainMillis() {
    return dueAgainMillis;
  }

  /** Commits a unit that only moves a checkpoint. */
  void store(Position position, @Nullable Checkpoint checkpoint) {
    try (OpenUnit unit = new OpenUnit(this, position)) {
      unit.commit(checkpoint, null);
    }
  }

  @Override
  public void deliver(ChangeStream stream) {
    StreamSink.deliver(this, stream);
  }

  @Override
  public void load(List<? extends TableLoad> tables, LoadMode mode, int parallelism) {
    new Load(this, tables, mode).runOnThreads(Math.min(parallelism, session.parallelism()));
  }

  @Override
  public void load(List<? extends TableLoad> tables, LoadMode mode, Cluster cluster, int tasks) {
    new Load(this, tables, mode).runOn(cluster, tasks);
  }

  @Override
  public void notice(String text) {
    tally.notice(text);
  }

  List<Placement> prepare(List<TableSchema> tables, Purpose purpose) {
    List<Placement> placements = session.prepare(tables, purpose);
    placements.forEach(placement -> tally.triggers(placement.triggers()));
    for (int i = 0; i < placements.size(); i++) {
      placed.put(tables.get(i).name(), placements.get(i));
    }
    if (purpose == Purpose.CHANGES) {
      prepared.addAll(tables);
    }
    return placements;
  }

  void prepareIfNew(TableSchema table) {
    if (!prepared.contains(table)) {
      prepare(List.of(table), Purpose.CHANGES);
    }
  }

  Position position(String space, String stream) {
    return Position.read(state, space, stream);
  }

  /** Starts a thread of this attempt. Whoever starts it joins it. */
  Thread start(String role, Runnable work) {
    Thread thread =
        new Thread(LogContext.inherited(work), "driftless-" + settings.name() + "-" + role);
    abort.enlist(thread);
    thread.setUncaughtExceptionHandler((failed, e) -> abort.fail(e));
    thread.start();
    return thread;
  }

  @Override
  public boolean sharesTransactions() {
    return settings.store() != null && settings.writer().stateStore().isPresent();
  }

  @Override
  public boolean keepsDeleted() {
    return settings.keepDeleted();
  }

  Settings settings() {
    return settings;
  }

  String label() {
    return settings.label();
  }

  Retries retries() {
    return settings.retries();
  }

  Lease lease() {
    return lease;
  }

  Tally tally() {
    return tally;
  }

  Abort abort() {
    return abort;
  }

  RejectLog rejects() {
    return rejects;
  }

  Shapes shapes() {
    return shapes;
  }

  WriterSession session() {
    return session;
  }

  /** Makes the delivered units ready for use. */
  void finish() {
    finished = true;
    retries()
        .call(
            label(),
            abort,
            () -> {
              session.finish(tally::notice);
              compactLogs();
              return true;
            });
  }

  /** Finishes after a failure too, since earlier units stay. */
  @Override
  public void close() {
    Abort.cleanUp(
        () -> {
          try (session) {
            if (!finished) {
              session.finish(tally::notice);
            }
          }
        });
  }
}
