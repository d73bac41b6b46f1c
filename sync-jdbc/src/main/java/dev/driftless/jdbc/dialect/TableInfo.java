package dev.driftless.jdbc.dialect;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A table or view as the catalog describes it.
 *
 * @param key the primary key, or none
 * @param keyEnforced whether no two rows can have keys that mean the same
 * @param indexes all indexes, with that of the primary key
 * @param checks the columns of each check constraint, by its name
 * @param traits what limits the ways to write it
 * @param estimatedRows -1 if not known
 * @param estimatedBytes -1 if not known
 */
public record TableInfo(
    TableName name,
    List<ColumnInfo> columns,
    List<String> key,
    boolean keyEnforced,
    List<Index> indexes,
    List<ForeignKey> foreignKeys,
    Map<String, List<String>> checks,
    List<String> triggers,
    Set<Trait> traits,
    long estimatedRows,
    long estimatedBytes) {

  /** Something about a table that a writer must heed. */
  public enum Trait {
    /** Its writes cannot be rolled back. */
    NO_TRANSACTIONS,
    /** The bulk path is closed to it, or would skip its rules. */
    NO_BULK,
    /** Policies may hide some of its rows from an update or a delete. */
    ROW_POLICIES,
    /** The user may not create temporary tables beside it. */
    NO_STAGE,
    /** It resolves conflicts by itself unless a statement says otherwise. */
    OWN_CONFLICT_POLICY,
    /** A foreign key of it is checked only at the commit. */
    LATE_CHECKS,
    /** Other tables can inherit from it. */
    INHERITABLE,
    /** A sequence fills a column of it, and does not follow the values that are written. */
    SEQUENCES
  }

  /**
   * An index.
   *
   * @param plain whether it covers all rows by just these columns, with no expression or prefix
   */
  public record Index(String name, List<String> columns, boolean unique, boolean plain) {}

  /** Whether the table itself refuses two rows with the same values in these columns. */
  public boolean isUnique(List<String> columns) {
    return keyEnforced
        && indexes.stream()
            .anyMatch(
                index -> index.unique() && index.plain() && columns.containsAll(index.columns()));
  }

  public List<String> columnNames() {
    return columns.stream().map(ColumnInfo::name).toList();
  }

  public ColumnInfo column(String exactName) {
    return columns.get(columnNames().indexOf(exactName));
  }
}
