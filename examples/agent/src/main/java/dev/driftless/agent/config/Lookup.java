package dev.driftless.agent.config;

import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.Table;
import java.util.List;

/** Finds the tables and columns that the file names, so that a wrong name is shown by its line. */
final class Lookup {
  private Lookup() {}

  static Table table(Database database, Setting name) {
    try {
      return database.table(name.text());
    } catch (IllegalArgumentException e) {
      List<String> tables = database.tables().stream().map(Table::name).toList();
      throw name.text().contains(".") || tables.stream().anyMatch(name.text()::equalsIgnoreCase)
          ? name.mistake(String.valueOf(e.getMessage()))
          : name.notAmong(tables, "table of " + database);
    }
  }

  static void columns(Table table, List<Setting> names) {
    if (names.isEmpty()) {
      return;
    }
    List<String> columns = table.schema().columnNames();
    for (Setting name : names) {
      if (columns.stream().noneMatch(name.text()::equalsIgnoreCase)) {
        throw name.notAmong(columns, "column of " + table.name());
      }
    }
  }
}
