package dev.driftless.jdbc.internal.write;

import dev.driftless.core.Purpose;
import dev.driftless.core.TableSchema;
import dev.driftless.core.internal.Names;
import dev.driftless.core.value.Kind;
import dev.driftless.jdbc.dialect.Catalog;
import dev.driftless.jdbc.dialect.Lookups;
import dev.driftless.jdbc.dialect.TableInfo;
import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.dialect.Target;
import dev.driftless.jdbc.dialect.Transaction;
import dev.driftless.jdbc.internal.Connections;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Finds the table for each schema, and creates or widens it where that is asked for. */
final class TargetTables {
  private final Connections database;
  private final String schema;
  private final WriteOptions options;

  TargetTables(Connections database, String schema, WriteOptions options) {
    this.database = database;
    this.schema = schema;
    this.options = options;
  }

  /** A plan for each schema. Nothing is created unless all that are missing could be written. */
  List<TablePlan> plan(List<TableSchema> sources, Purpose purpose) {
    Set<String> present = new TreeSet<>(database.relations(schema).keySet());
    Map<TableName, List<String>> missing = new LinkedHashMap<>();
    List<TableName> names = new ArrayList<>();
    for (TableSchema source : sources) {
      if (Connections.isOwn(source.name())) {
        throw new IllegalArgumentException(
            "Table " + source.name() + " cannot be written: driftless_* is the library's own");
      }
      TableName name = new TableName(schema, exactName(source, sources, present));
      if (!present.contains(name.name()) && !missing.containsKey(name)) {
        TablePlan.requireKey(source, source.key(), options, purpose);
        missing.put(name, database.dialect().ddl().createTable(name, withMarker(source)));
      }
      names.add(name);
    }
    missing.forEach(database::create);
    if (options.createMissing()) {
      List<TableInfo> tables = database.read(tx -> tx.dialect().catalog().describeAll(tx, names));
      for (int i = 0; i < names.size(); i++) {
        TableName name = names.get(i);
        TableSchema source = withMarker(sources.get(i));
        if (names.indexOf(name) < i) {
          addMissingColumns(database.read(tx -> tx.dialect().catalog().describe(tx, name)), source);
        } else if (!missing.containsKey(name)) {
          addMissingColumns(tables.get(i), source);
        }
      }
    }
    return database.read(tx -> plan(tx, names, sources, purpose));
  }

  /** The plan for a table as it is, or empty if it is yet to be created. */
  Optional<TablePlan> find(TableSchema source) {
    Set<String> present = database.relations(schema).keySet();
    TableName name = new TableName(schema, exactName(source, List.of(source), present));
    return present.contains(name.name())
        ? Optional.of(
            database.read(tx -> plan(tx, List.of(name), List.of(source), Purpose.REPLAY).get(0)))
        : Optional.empty();
  }

  /** The tables that are there for these names. */
  Map<String, TableName> present(Set<String> names) {
    Set<String> present = database.relations(schema).keySet();
    Map<String, TableName> tables = new HashMap<>();
    for (String name : names) {
      match(name, names, present)
          .ifPresent(exact -> tables.put(name, new TableName(schema, exact)));
    }
    return tables;
  }

  private String exactName(TableSchema source, List<TableSchema> all, Set<String> present) {
    Optional<String> found =
        match(source.name(), all.stream().map(TableSchema::name).toList(), present);
    if (found.isEmpty() && !options.createMissing()) {
      throw new IllegalArgumentException(
          "No table in the target's schema %s is named %s. Create it, or add createMissingTables()"
              .formatted(schema, source.name()));
    }
    return found.orElse(source.name());
  }

  private Optional<String> match(String name, Collection<String> all, Set<String> present) {
    if (present.contains(name)) {
      return Optional.of(name);
    }
    // A table that another source names exactly is not this one's.
    List<String> free =
        present.stream()
            .filter(name::equalsIgnoreCase)
            .filter(other -> !all.contains(other))
            .sorted()
            .toList();
    return Names.match(free, name, "table in the target's schema " + schema);
  }

  private TableSchema withMarker(TableSchema source) {
    String marker = options.softDelete();
    return marker == null || source.columnNames().contains(marker)
        ? source
        : source.column(marker, Kind.BOOLEAN);
  }

  private void addMissingColumns(TableInfo table, TableSchema source) {
    List<String> present = table.columnNames();
    List<String> statements =
        source.columns().stream()
            .filter(column -> TablePlan.match(present, column.name(), source).isEmpty())
            .map(column -> database.dialect().ddl().addColumn(table.name(), source, column))
            .toList();
    if (!statements.isEmpty()) {
      database.execute(statements);
    }
  }

  private List<TablePlan> plan(
      Transaction tx, List<TableName> names, List<TableSchema> sources, Purpose purpose) {
    List<TableInfo> tables = tx.dialect().catalog().describeAll(tx, names);
    List<String> rows = tables.stream().map(table -> rows(tx, table, names)).toList();
    List<Boolean> empty = Lookups.areEmpty(tx, rows);
    return IntStream.range(0, names.size())
        .mapToObj(
            i ->
                new TablePlan(
                    sources.get(i),
                    Target.of(tables.get(i), tx.dialect(), rows.get(i)),
                    options,
                    purpose,
                    empty.get(i) || options.empty().contains(sources.get(i).name())))
        .toList();
  }

  /** A table expression for the rows that are written. */
  private static String rows(Transaction tx, TableInfo table, List<TableName> all) {
    TableName name = table.name();
    if (table.traits().contains(TableInfo.Trait.NO_TRANSACTIONS)) {
      throw new IllegalArgumentException(
          "Table "
              + name
              + " has a storage engine without transactions, so a failure could lose or repeat rows. Change its engine");
    }
    // Rows of its heirs are its own, unless those are written in their own right.
    Catalog catalog = tx.dialect().catalog();
    boolean apart = !table.keyEnforced() && !Collections.disjoint(catalog.heirs(tx, name), all);
    return apart ? catalog.ownRows(tx.dialect(), table) : tx.dialect().quote(name);
  }
}
