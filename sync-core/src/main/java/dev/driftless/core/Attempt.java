package dev.driftless.core;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** One try at a run, under a lease. A passing fault ends it, and the next starts from the state. */
final class Attempt implements Run, AutoCloseable {
  private final Settings settings;
  private final StateView state;
  private final Lease lease;
  private final Tally tally;
  private final Abort abort;
  private final RejectLog rejects;
  private final Shapes shapes;
  private final WriterSession session;
  private final Set<TableSchema> prepared = ConcurrentHashMap.newKeySet();
  private boolean finished;

  Attempt(Settings settings, StateView state, Lease lease, Tally tally, Abort abort) {
    this.settings = settings;
    this.state = state;
    this.lease = lease;
    this.tally = tally;
    this.abort = abort;
    this.rejects = new RejectLog(state);
    this.shapes = new Shapes(settings.rules());
    this.session =
        settings.writer() instanceof TransportWriter transport
            ? transport.open(abort)
            : settings.writer().open();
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
    prepare(shapes.announce(tables).stream().map(Shape::output).toList(), Purpose.CHANGES);
  }

  @Override
  public void deliver(ChangeStream stream) {
    StreamSink.deliver(this, stream);
  }

  @Override
  public void load(List<? extends TableLoad> tables, LoadMode mode, int parallelism) {
    if (mode != LoadMode.KEEP && settings.keepDeleted()) {
      throw new IllegalArgumentException("replacing() deletes rows, which keepDeleted() forbids");
    }
    new Load(this, tables, mode, Math.min(parallelism, session.parallelism())).run();
  }

  @Override
  public void notice(String text) {
    tally.notice(text);
  }

  List<Placement> prepare(List<TableSchema> tables, Purpose purpose) {
    List<Placement> placements = session.prepare(tables, purpose);
    placements.forEach(placement -> tally.triggers(placement.triggers()));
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
    Thread thread = new Thread(work, "driftless-" + settings.name() + "-" + role);
    abort.enlist(thread);
    thread.setUncaughtExceptionHandler((failed, e) -> abort.fail(e));
    thread.start();
    return thread;
  }

  /** Whether rows and state commit as one. */
  boolean sharesTransactions() {
    return settings.store() != null && settings.writer().stateStore().isPresent();
  }

  boolean keepsDeleted() {
    return settings.keepDeleted();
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
