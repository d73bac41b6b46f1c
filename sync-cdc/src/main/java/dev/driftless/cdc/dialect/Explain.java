package dev.driftless.cdc.dialect;

import dev.driftless.jdbc.dialect.Transaction;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Reads a query plan. */
public final class Explain {
  private Explain() {}

  /**
   * Each row as its columns with a tab before each. A plain statement keeps question marks as they
   * are.
   */
  public static List<String> rows(Transaction tx, String explain) {
    return tx.call(
        () -> {
          try (Statement statement = tx.connection().createStatement();
              ResultSet row = statement.executeQuery(explain)) {
            List<String> rows = new ArrayList<>();
            while (row.next()) {
              StringBuilder text = new StringBuilder();
              for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                text.append('\t').append(row.getString(i));
              }
              rows.add(text.toString());
            }
            return rows;
          }
        });
  }
}
