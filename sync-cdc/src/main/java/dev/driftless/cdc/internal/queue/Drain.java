package dev.driftless.cdc.internal.queue;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.driftless.cdc.dialect.Capture;
import dev.driftless.cdc.dialect.IdRanges;
import dev.driftless.cdc.dialect.QueueTable;
import dev.driftless.cdc.internal.Moment;
import dev.driftless.core.ChangeSink;
import dev.driftless.core.ChangeStream;
import dev.driftless.core.Checkpoint;
import dev.driftless.core.LoadMode;
import dev.driftless.core.Run;
import dev.driftless.core.Scan;
import dev.driftless.core.SyncException;
import dev.driftless.core.TableLoad;
import dev.driftless.core.TableSchema;
import dev.driftless.core.internal.Dependencies;
import dev.driftless.core.internal.Digests;
import dev.driftless.jdbc.dialect.Access;
import dev.driftless.jdbc.dialect.ForeignKey;
import dev.driftless.jdbc.dialect.Lookups;
import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.dialect.Transaction;
import dev.driftless.jdbc.internal.Connections;
import dev.driftless.jdbc.internal.read.Loads;
import dev.driftless.jdbc.internal.read.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns the entries of a pipeline's queues into units. For one thread, but for acknowledging. */
final class Drain {
  private static final String STREAM = "queue";
  private static final int TABLES_IN_A_QUERY = 200;

  /** A followed table as it is now. */
  private record Followed(
      QueueTable queue,
      TableSchema schema,
      QueueReader reader,
      String fingerprint,
      Set<String> pieces) {
    TableName name() {
      return queue.table();
    }
  }

  /**
   * What one snapshot shows of the register, and the highest kind of entry in each queue that has
   * any.
   */
  private record Survey(long lastUnit, boolean rewound, Map<TableName, Integer> entries) {}

  private final Run run;
  private final Installation installation;
  private final Installation.Installed installed;
  private final Connections database;
  private final Capture capture;
  private final boolean blocksWriters;
  private final List<Followed> tables = new ArrayList<>();
  private final Set<TableName> onCycles = new HashSet<>();
  private final Map<TableName, TableState> states = new HashMap<>();
  private final Set<TableName> untidy = ConcurrentHashMap.newKeySet();
  private Map<TableName, TableState> stored;
  private volatile @Nullable Delivered last;

  Drain(
      Run run,
      Installation installation,
      List<QueueTable> queues,
      Installation.Installed installed) {
    this.run = run;
    this.installation = installation;
    this.installed = installed;
    this.database = installation.database();
    this.capture = installation.capture();
    this.blocksWriters = database.ask(database.dialect().sessions()::readersBlockWriters);
    this.last = run.checkpoint(STREAM).map(Delivered::of).orElse(null);
    this.stored = run.attachment(STREAM).map(TableState::decode).orElse(Map.of());
    Map<TableName, Set<TableName>> byName = new LinkedHashMap<>();
    queues.forEach(
        queue ->
            byName.put(
                queue.table(),
                queue.source().info().foreignKeys().stream()
                    .map(ForeignKey::parent)
                    .collect(Collectors.toSet())));
    for (TableName name : Dependencies.levels(byName).stream().flatMap(List::stream).toList()) {
      queues.stream().filter(queue -> queue.table().equals(name)).forEach(this::add);
      if (Dependencies.ancestors(name, byName).contains(name)) {
        onCycles.add(name);
      }
    }
  }

  private void add(QueueTable queue) {
    TableSchema schema = queue.source().schema();
    String definition =
        installed.stamps().get(queue.name())
            + queue.source().source().conditions()
            + run.shape(schema);
    String fingerprint = HexFormat.of().formatHex(Digests.sha256(definition), 0, 8);
    Set<String> pieces = database.read(tx -> capture.pieces(tx, queue));
    tables.add(
        new Followed(
            queue,
            schema,
            new QueueReader(queue, capture, run.wanted(schema)),
            fingerprint,
            pieces));
    TableState before = stored.get(queue.table());
    if (before == null || !before.fingerprint().equals(fingerprint)) {
      installation.patiently(tx -> capture.awaitEarlierWriters(tx, queue));
    }
    if (before == null) {
      states.put(queue.table(), new TableState(fingerprint, pieces, false, 0, false));
    } else {
      boolean onlyGrew =
          pieces.containsAll(before.pieces())
              && pieces.stream()
                  .filter(piece -> !before.pieces().contains(piece))
                  .allMatch(piece -> database.read(tx -> capture.wasAlwaysCaptured(tx, piece)));
      states.put(
          queue.table(), onlyGrew ? before.inStepWith(before.fingerprint(), pieces) : before);
    }
  }

  private TableState state(Followed table) {
    return requireNonNull(states.get(table.name()));
  }

  /** Whether the tables and triggers are still as they were found. */
  boolean isCurrent() {
    List<QueueTable> now = installation.queues();
    return installation.install(now, run::notice).stamps().equals(installed.stamps())
        && tables.stream()
            .allMatch(
                table ->
                    now.stream().anyMatch(queue -> queue.source().schema().equals(table.schema()))
                        && database
                            .read(tx -> capture.pieces(tx, table.queue()))
                            .equals(table.pieces()));
  }

  /** Runs a body as the queue's stream. */
  void deliver(Consumer<ChangeSink> body) {
    run.deliver(
        new ChangeStream() {
          @Override
          public void read(@Nullable Checkpoint from, ChangeSink sink) {
            body.accept(sink);
          }

          @Override
          public void acknowledge(Checkpoint checkpoint) {
            Delivered named = Delivered.of(checkpoint);
            Delivered whole = last;
            Drain.this.acknowledge(whole != null && whole.unit() == named.unit() ? whole : named);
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

  private void acknowledge(Delivered unit) {
    String move =
        "UPDATE "
            + installation.register()
            + " SET owner_id = ?, last_unit = ? WHERE last_unit = ?";
    try (Transaction tx = database.begin(Access.WRITE)) {
      if (tx.execute(move, unit.owner(), unit.unit(), unit.previous()) == 1) {
        for (Followed table : tables) {
          IdRanges ranges = unit.entries().get(table.queue().name());
          if (ranges != null) {
            capture.remove(tx, table.queue().name(), ranges);
            untidy.add(table.queue().name());
          }
        }
        tx.commit();
      }
    }
  }

  /**
   * Loads the tables that are new or are to be sent again. The others are drained first, in the
   * same snapshot, so that the loaded rows find their parents and no stale row is in their way.
   */
  void load() {
    List<Followed> loading =
        tables.stream()
            .filter(
                table ->
                    !state(table).loaded()
                        || state(table).resends() != run.resends(table.schema().name()))
            .toList();
    if (loading.isEmpty()) {
      return;
    }
    List<Followed> fresh =
        loading.stream()
            .filter(table -> !state(table).loaded() && !run.hasStartedLoading(table.schema()))
            .toList();
    // A row of a half-loaded cycle may have its parent in the other half.
    List<Followed> drained =
        tables.stream()
            .filter(
                table ->
                    state(table).loaded()
                        || !(fresh.contains(table) || onCycles.contains(table.name())))
            .toList();
    // This acknowledges the last unit, which the snapshot must see.
    deliver(sink -> {});
    Snapshot snapshot = new Snapshot(database, tables.stream().map(Followed::name).toList());
    try (Moment moment = new Moment(snapshot, run.pageSize(), blocksWriters)) {
      Survey survey = moment.ask(this::survey);
      List<TableLoad> loads =
          loading.stream()
              .map(table -> moment.load(table.queue().source(), run.wanted(table.schema())))
              .toList();
      Map<TableName, IdRanges> loadedAnyway = new LinkedHashMap<>();
      for (Followed table : fresh) {
        states.put(
            table.name(),
            state(table)
                .inStepWith(table.fingerprint(), table.pieces())
                .withEmpty(moment.ask(tx -> isEmpty(tx, table))));
        loadedAnyway.put(
            table.queue().name(), moment.ask(tx -> capture.visible(tx, table.queue())));
      }
      tables.stream()
          .filter(table -> survey.rewound() && !fresh.contains(table))
          .forEach(table -> states.put(table.name(), state(table).inStepWith("", table.pieces())));
      Consumer<ChangeSink> first = plan(moment, survey, drained, true, true);
      moment.planned();
      deliver(first);
      run.load(loads, LoadMode.KEEP, Math.min(Loads.defaultParallelism(), database.lanes()));
      loading.forEach(
          table ->
              states.put(table.name(), state(table).loadedFor(run.resends(table.schema().name()))));
      deliver(sink -> commit(sink, requireNonNull(last).unit(), loadedAnyway));
    }
  }

  private boolean isEmpty(Transaction tx, Followed table) {
    return capture.missesTruncate() && Lookups.isEmpty(tx, table.name());
  }

  /**
   * Whether a unit would find anything, in one statement.
   *
   * @param thorough whether to look for a table that has been emptied, too
   */
  boolean hasWork(boolean thorough) {
    StringBuilder query =
        new StringBuilder(
            "SELECT CASE WHEN last_unit <> " + requireNonNull(last).unit() + " THEN 1");
    for (Followed table : tables) {
      query.append(" WHEN EXISTS (SELECT 1 FROM ").append(table.queue().sql()).append(") THEN 1");
      if (thorough && capture.missesTruncate() && !state(table).empty()) {
        query
            .append(" WHEN NOT EXISTS (SELECT 1 FROM ")
            .append(table.queue().source().sql())
            .append(") THEN 1");
      }
    }
    return !database
        .ask(tx -> tx.strings(query + " ELSE 0 END FROM " + installation.register()))
        .contains("0");
  }

  /**
   * Delivers all that one snapshot sees, and waits until that is acknowledged.
   *
   * @param thorough whether to look for a TRUNCATE in tables that have no entries, too
   */
  void unit(ChangeSink sink, boolean thorough) {
    try (Moment moment =
        new Moment(Snapshot.forOneReader(database), run.pageSize(), blocksWriters)) {
      Consumer<ChangeSink> unit = plan(moment, moment.ask(this::survey), tables, thorough, false);
      moment.planned();
      unit.accept(sink);
    }
    sink.await();
  }

  private Survey survey(Transaction tx) {
    Map<TableName, Integer> entries = new HashMap<>();
    long[] register = {};
    for (int from = 0; from < tables.size(); from += TABLES_IN_A_QUERY) {
      List<Followed> some = tables.subList(from, Math.min(tables.size(), from + TABLES_IN_A_QUERY));
      String kinds =
          some.stream()
              .map(table -> ", (SELECT MAX(driftless_op) FROM " + table.queue().sql() + ")")
              .collect(joining());
      List<long[]> rows =
          tx.query(
              "SELECT format_version, owner_id, last_unit"
                  + kinds
                  + " FROM "
                  + installation.register(),
              row -> {
                for (int i = 0; i < some.size(); i++) {
                  if (row.getObject(i + 4) != null) {
                    entries.put(some.get(i).name(), row.getInt(i + 4));
                  }
                }
                return new long[] {row.getLong(1), row.getLong(2), row.getLong(3)};
              });
      if (rows.size() != 1 || rows.get(0)[0] != Installation.FORMAT_VERSION) {
        throw new SyncException(
            "The table %s should have one row of format version %s. Upgrade Driftless if it is newer, or else drop the table"
                .formatted(installation.register(), Installation.FORMAT_VERSION));
      }
      register = rows.get(0);
    }
    Delivered known = last;
    boolean resending =
        tables.stream()
            .allMatch(table -> state(table).resends() != run.resends(table.schema().name()));
    if (known != null && register[1] != 0 && register[1] != known.owner() && !resending) {
      throw new SyncException(
          "Another pipeline of this name, with other state, has taken over its queues in the source. Rename one of them, or call resend() to take them back");
    }
    return new Survey(register[2], known != null && register[2] != known.unit(), entries);
  }

  /** Plans a unit in a snapshot, and returns what sends it. */
  private Consumer<ChangeSink> plan(
      Moment moment, Survey survey, List<Followed> which, boolean thorough, boolean always) {
    List<Consumer<ChangeSink>> steps = new ArrayList<>();
    Map<TableName, IdRanges> entries = new LinkedHashMap<>();
    for (Followed table : which) {
      Integer kind = survey.entries().get(table.name());
      Optional<String> gap = gap(moment, survey, table, thorough);
      if (kind != null) {
        entries.put(table.queue().name(), moment.ask(tx -> capture.visible(tx, table.queue())));
        Scan changes = table.reader().changes(moment);
        // Reconciling brings the rows themselves, but a destination may know no other way to
        // delete.
        steps.add(
            sink ->
                changes.read(
                    page -> sink.write(gap.isPresent() ? page.filter(page::isDeletion) : page)));
      }
      if (gap.isPresent()) {
        run.notice("Reconciled " + table.name() + " with all its rows, since " + gap.get());
        Scan rows = moment.scan(table.queue().source(), run.wanted(table.schema()));
        steps.add(sink -> sink.reconcile(table.schema(), rows));
        states.put(table.name(), state(table).inStepWith(table.fingerprint(), table.pieces()));
      }
      if (gap.isPresent() || (kind != null && state(table).empty())) {
        states.put(table.name(), state(table).withEmpty(moment.ask(tx -> isEmpty(tx, table))));
      }
    }
    return sink -> {
      steps.forEach(step -> step.accept(sink));
      if (always || !steps.isEmpty() || !states.equals(stored)) {
        commit(sink, survey.lastUnit(), entries);
      }
    };
  }

  /** Why the table may have changes that are not in its queue. */
  private Optional<String> gap(Moment moment, Survey survey, Followed table, boolean thorough) {
    TableState state = state(table);
    Integer kind = survey.entries().get(table.name());
    if (survey.rewound()) {
      return Optional.of("the source or the pipeline's state is not where it was left");
    } else if (!state.fingerprint().equals(table.fingerprint())
        || !state.pieces().equals(table.pieces())) {
      return Optional.of("its triggers, columns, storage or rules have changed");
    } else if (kind != null && kind == QueueTable.GAP) {
      return Optional.of("it was truncated, or changed in a way whose keys no trigger could see");
    }
    boolean emptied =
        capture.missesTruncate()
            && !state.empty()
            && (thorough || kind != null)
            && !moment.ask(table.reader()::hasOlderRow);
    return Optional.of("none of its earlier rows is left, as after a TRUNCATE")
        .filter(reason -> emptied);
  }

  private void commit(ChangeSink sink, long previous, Map<TableName, IdRanges> entries) {
    if (!states.equals(stored)) {
      stored = Map.copyOf(states);
      sink.attach(TableState.encode(stored));
    }
    Delivered known = last;
    Delivered unit =
        new Delivered(known == null ? random() : known.owner(), previous, random(), entries);
    last = unit;
    sink.commit(unit.checkpoint());
  }

  private static long random() {
    return ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
  }

  /** Gives back the space of entries that have been removed. */
  void tidy() {
    for (TableName queue : List.copyOf(untidy)) {
      untidy.remove(queue);
      database.ask(tx -> capture.tidy(tx, queue).map(tx::execute));
    }
  }
}
