package dev.driftless.replication;

import dev.driftless.core.Rows;
import dev.driftless.core.internal.Names;
import dev.driftless.core.internal.Spill;
import dev.driftless.jdbc.dialect.ForeignKey;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The rows that a turn has written, for telling them from their effects. Whoever makes it closes
 * it.
 */
final class Written implements AutoCloseable {
  /** Whose changes they are. */
  enum From {
    CHILD,
    PARENT,
    /** The parent's tables, in which every trigger has had its effect. */
    SNAPSHOT
  }

  final Set<String> tables = new HashSet<>();

  /** The tables whose rows come from under other triggers than they have here. */
  final Set<String> unlike = new HashSet<>();

  /** Whole rows if a trigger may alter them, and else their {@link #links}. */
  final Spill pages = new Spill();

  private final Set<String> deletedFrom = new HashSet<>();
  private final Tables here;
  private final boolean followed;
  private final boolean anyTriggers;

  /** If no table is followed, only triggers make it keep rows. */
  Written(Site site, boolean followed) {
    this.here = site.tables();
    this.followed = followed;
    this.anyTriggers =
        !site.settings.blind() && here.plan.tables().keySet().stream().anyMatch(here::hasTriggers);
  }

  void add(Entry entry, Rows rows) {
    tables.add(entry.table());
    if (rows.deletionCount() > 0) {
      deletedFrom.add(entry.table());
    }
    if (anyTriggers) {
      pages.add(rows);
      if (entry.triggers() != here.triggers(entry.table()).hashCode()) {
        unlike.add(entry.table());
      }
    } else if (followed && here.plan.goesUp(entry.table())) {
      pages.add(links(entry.table(), rows));
    }
  }

  /**
   * The columns that tell whether a cascade has reached a row: its key, and the foreign keys that
   * cascade.
   */
  Rows links(String table, Rows rows) {
    List<String> columns = rows.schema().columnNames();
    int[] positions =
        Stream.concat(
                rows.schema().key().stream(),
                here.cascades(table).stream().flatMap(key -> key.columns().stream()))
            .flatMap(name -> Names.match(columns, name, "column").stream())
            .distinct()
            .mapToInt(columns::indexOf)
            .toArray();
    return rows.project(rows.schema().select(positions), positions);
  }

  /** The tables that the deletions may have reached, through foreign keys or triggers. */
  Set<String> reached() {
    Set<String> cascaded = cascaded();
    return Stream.concat(deletedFrom.stream(), cascaded.stream()).anyMatch(here::hasTriggers)
        ? here.plan.tables().keySet()
        : cascaded;
  }

  /** Those that they may have reached through foreign keys. */
  Set<String> cascaded() {
    Set<String> found = new HashSet<>();
    Set<String> all = here.plan.tables().keySet();
    Predicate<ForeignKey> fires =
        key ->
            Names.match(all, key.parent().name(), "replicated table")
                .map(parent -> deletedFrom.contains(parent) || found.contains(parent))
                .orElse(true);
    for (boolean more = !deletedFrom.isEmpty(); more; ) {
      more =
          found.addAll(
              all.stream().filter(table -> here.cascades(table).stream().anyMatch(fires)).toList());
    }
    return found;
  }

  @Override
  public void close() {
    pages.close();
  }
}
