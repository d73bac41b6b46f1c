package dev.driftless.jdbc.internal.read;

import dev.driftless.core.SyncException;
import dev.driftless.jdbc.dialect.Catalog;
import dev.driftless.jdbc.dialect.TableInfo;
import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.dialect.Transaction;
import dev.driftless.jdbc.internal.Connections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What to read.
 *
 * @param query the text of a query, or null for a table or view
 * @param ownRows whether to leave out the rows of tables that inherit from it
 * @param key the columns that the user says identify a row, or none for the primary key
 */
public record Source(
    Connections database,
    TableName name,
    @Nullable String query,
    boolean ownRows,
    List<String> conditions,
    List<String> key) {

  public static Source table(Connections database, TableName name, boolean ownRows) {
    return new Source(database, name, null, ownRows, List.of(), List.of());
  }

  public Source unconditional() {
    return new Source(database, name, query, ownRows, List.of(), key);
  }

  public static Source query(Connections database, TableName name, String sql) {
    return new Source(
        database, name, sql.replaceFirst("[;\\s]++$", ""), false, List.of(), List.of());
  }

  public Source where(String condition) {
    return new Source(
        database,
        name,
        query,
        ownRows,
        Stream.concat(conditions.stream(), Stream.of(condition)).toList(),
        key);
  }

  public Source identifiedBy(List<String> columns) {
    return new Source(database, name, query, ownRows, conditions, columns);
  }

  /** See {@link dev.driftless.core.ChangeDetector#addresses()}. */
  public static Map<String, String> addresses(List<Source> sources) {
    Map<String, String> addresses = new HashMap<>();
    sources.forEach(
        source ->
            addresses.put(source.name.name(), source.database.address(source.name, source.query)));
    return addresses;
  }

  /** The names of those that are tables, which a snapshot has to guard. */
  public static List<TableName> tables(List<Source> sources) {
    return sources.stream().filter(source -> source.query == null).map(Source::name).toList();
  }

  /** Looks up sources of one database as they are now. */
  public static List<Relation> describe(Transaction tx, List<Source> sources) {
    Map<String, Set<String>> present = new HashMap<>();
    for (Source source : sources) {
      if (source.query == null
          && !present
              .computeIfAbsent(
                  source.name.schema(),
                  schema -> tx.dialect().catalog().relations(tx, schema).keySet())
              .contains(source.name.name())) {
        throw new SyncException("The source no longer has the table " + source.name);
      }
    }
    Iterator<TableInfo> tables = tx.dialect().catalog().describeAll(tx, tables(sources)).iterator();
    return sources.stream().map(source -> source.describe(tx, tables)).toList();
  }

  /** A table takes the next of the descriptions. */
  private Relation describe(Transaction tx, Iterator<TableInfo> tables) {
    Catalog catalog = tx.dialect().catalog();
    if (query != null) {
      // The line break ends a comment on the query's last line.
      String from = "(" + query + "\n) " + tx.dialect().quote(name.name());
      return new Relation(
          this,
          new TableInfo(
              name,
              catalog.describe(tx, from),
              List.of(),
              false,
              List.of(),
              List.of(),
              Map.of(),
              List.of(),
              Set.of(),
              -1,
              -1),
          "(" + query + "\n)");
    }

    TableInfo table = tables.next();
    return new Relation(
        this, table, ownRows ? catalog.ownRows(tx.dialect(), table) : tx.dialect().quote(name));
  }
}
