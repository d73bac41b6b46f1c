package dev.driftless.jdbc.internal.write;

import static java.util.Objects.requireNonNull;

import dev.driftless.core.Holdings;
import dev.driftless.core.Outcomes;
import dev.driftless.core.PassingFault;
import dev.driftless.core.Placement;
import dev.driftless.core.Purpose;
import dev.driftless.core.StateTransaction;
import dev.driftless.core.SyncException;
import dev.driftless.core.TableSchema;
import dev.driftless.core.WriterSession;
import dev.driftless.jdbc.dialect.Access;
import dev.driftless.jdbc.dialect.CycleWriter;
import dev.driftless.jdbc.dialect.TableInfo;
import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.dialect.Target;
import dev.driftless.jdbc.dialect.Transaction;
import dev.driftless.jdbc.internal.Connections;
import dev.driftless.jdbc.internal.state.JdbcStateTransaction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The tables of one run, and the units that write to them. Thread-safe. */
public final class JdbcSession implements WriterSession {
  private final Connections database;
  private final WriteOptions options;
  private final TargetTables tables;
  private final Map<TableSchema, TablePlan> plans = new ConcurrentHashMap<>();
  private final Set<String> notices = ConcurrentHashMap.newKeySet();
  private volatile TableGraph graph = new TableGraph(List.of());

  public JdbcSession(Connections database, String schema, WriteOptions options) {
    this.database = database;
    this.options = options;
    this.tables = new TargetTables(database, schema, options);
  }

  @Override
  public synchronized List<Placement> prepare(List<TableSchema> schemas, Purpose purpose) {
    List<TablePlan> prepared = tables.plan(schemas, purpose);
    prepared.forEach(plan -> plans.put(plan.source, plan));
    graph = new TableGraph(plans.values());
    Map<TableName, String> sourceNames = new HashMap<>();
    for (TablePlan plan : prepared) {
      String other = sourceNames.put(plan.table.name(), plan.source.name());
      if (purpose == Purpose.LOAD || purpose == Purpose.REPLACE) {
        if (other != null) {
          throw new IllegalArgumentException(
              "Both %s and %s would be written to %s"
                  .formatted(other, plan.source.name(), plan.table.name()));
        }
        refuseFirmCycle(plan);
      }
    }
    return prepared.stream()
        .map(
            plan ->
                new Placement(
                    graph.parents(plan).stream()
                        .filter(sourceNames::containsKey)
                        .map(sourceNames::get)
                        .collect(Collectors.toSet()),
                    purpose == Purpose.LOAD && plan.hasKey() && !plan.distinctKeys,
                    plan.empty,
                    plan.table.triggers().stream()
                        .map(trigger -> plan.table.name() + "." + trigger)
                        .toList()))
        .toList();
  }

  private void refuseFirmCycle(TablePlan plan) {
    List<TableName> others = plan.empty && graph.isCyclic(plan) ? graph.firmCycle(plan) : List.of();
    if (!others.isEmpty() && !database.read(JdbcSession::breaksCycles)) {
      throw new IllegalArgumentException(
          ("Table %s is on a cycle of NOT NULL foreign keys with %s, and this user has no way in %s to insert its first row."
                  + " Allow NULL in one of those keys, or add it after the load")
              .formatted(plan.table.name(), others, database.dialect().name()));
    }
  }

  private static boolean breaksCycles(Transaction tx) {
    Optional<CycleWriter> writer = tx.dialect().cycleWriter(tx);
    writer.ifPresent(CycleWriter::close);
    return writer.isPresent();
  }

  TablePlan plan(TableSchema schema) {
    return requireNonNull(plans.get(schema), "The table has not been prepared");
  }

  /** A plan for rows that are just keys, as the table itself gives them. */
  TablePlan planForKeys(TablePlan plan) {
    TableSchema keys = plan.keys.readSchema();
    return new TablePlan(
        new TableSchema(plan.source.name(), keys.columns(), keys.key(), true),
        Target.of(plan.table, database.dialect(), plan.target.sql()),
        options,
        Purpose.CHANGES,
        false);
  }

  TableGraph graph() {
    return graph;
  }

  @Override
  public JdbcUnit begin(@Nullable StateTransaction state, Outcomes outcomes) {
    JdbcStateTransaction joined = (JdbcStateTransaction) state;
    return new JdbcUnit(
        this,
        joined == null ? database.begin(Access.WRITE) : joined.transaction(),
        joined,
        outcomes);
  }

  @Override
  public boolean isIdempotent() {
    return options.mode() != WriteMode.INSERT;
  }

  @Override
  public boolean compares() {
    return true;
  }

  @Override
  public boolean readsBack() {
    return true;
  }

  @Override
  public Holdings holdings(TableSchema table) {
    return new TableHoldings(database, table, tables.find(table).orElse(null), options.rounding());
  }

  boolean allowsNullKeys() {
    return options.compared() != null;
  }

  void notice(String text) {
    notices.add(text);
  }

  @Override
  public int parallelism() {
    return database.dialect().sessions().singleWriter() ? 1 : database.lanes();
  }

  @Override
  public String location() {
    return database.location();
  }

  @Override
  public Map<String, String> addresses(Set<String> names) {
    return tables.present(names).entrySet().stream()
        .collect(
            Collectors.toMap(Map.Entry::getKey, table -> database.address(table.getValue(), null)));
  }

  @Override
  public Set<String> toCreate(Set<String> names) {
    if (!options.createMissing() || names.isEmpty()) {
      return Set.of();
    }
    Set<String> missing = new TreeSet<>(names);
    missing.removeAll(tables.present(names).keySet());
    return missing;
  }

  /** The rows are committed by now, so a failure here is told and does not fail the run. */
  @Override
  public void finish(Consumer<String> notices) {
    this.notices.forEach(notices);
    for (TablePlan plan : plans.values()) {
      if (!plan.empty && plan.hasKey() && !plan.target.isKeyIndexed()) {
        notices.accept(
            "No index of %s starts with its key %s, which makes updates slow"
                .formatted(plan.table.name(), plan.keys.schema().key()));
      }
      if (plan.table.traits().contains(TableInfo.Trait.SEQUENCES)) {
        try (Transaction tx = database.begin(Access.WRITE)) {
          tx.dialect().advanceSequences(tx, plan.table);
          tx.commit();
        } catch (SyncException e) {
          notices.accept(
              "The sequences of %s could not be moved past its rows. %s"
                  .formatted(plan.table.name(), e.getMessage()));
          if (e instanceof PassingFault) {
            return;
          }
        }
      }
    }
  }
}
