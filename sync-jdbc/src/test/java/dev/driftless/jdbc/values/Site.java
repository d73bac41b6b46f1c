package dev.driftless.jdbc.values;

import dev.driftless.core.Pipeline;
import dev.driftless.core.Reject;
import dev.driftless.core.SyncReport;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.FullLoad;
import dev.driftless.jdbc.JdbcWriter;
import dev.driftless.jdbc.Table;
import dev.driftless.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A test database, open both to the library and to plain SQL. Its tables start with an id. */
final class Site implements AutoCloseable {
  final Flavor flavor;
  final Database database;
  final Connection plain;
  private final TestDatabase server;
  private final List<String> undo = new ArrayList<>();
  private int runs;

  Site(Flavor flavor) {
    this.flavor = flavor;
    server = flavor.engine.newDatabase();
    String url = server.url();
    if (flavor == Flavor.MYSQL_LOAD_DATA) {
      undo.add("SET GLOBAL local_infile = " + server.query("SELECT @@local_infile").get(0).get(0));
      server.executeAsAdmin("SET GLOBAL local_infile = 1");
      url += (url.contains("?") ? "&" : "?") + "allowLoadLocalInfile=true";
    }
    try {
      plain = server.connect();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    flavor.setUp().forEach(this::execute);
    database = Database.connect(url, server.user(), server.password());
  }

  /** Runs SQL in which backticks quote names. */
  void execute(String sql) {
    try (Statement statement = plain.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(quoted(sql));
    } catch (SQLException e) {
      throw new IllegalStateException(flavor + ": " + sql, e);
    }
  }

  String quoted(String sql) {
    return sql.replace('`', flavor.engine.quote("").charAt(0));
  }

  /** The texts of the columns c0, c1 and so on, by id. */
  Map<Long, List<@Nullable String>> read(String table, List<Form> forms) {
    try (Statement statement = plain.createStatement()) {
      StringBuilder select = new StringBuilder("SELECT `id`");
      try (ResultSet none =
          statement.executeQuery(quoted("SELECT * FROM `" + table + "` WHERE 1 = 0"))) {
        for (int i = 0; i < forms.size(); i++) {
          boolean bits =
              none.getMetaData().getColumnTypeName(i + 2).equals("BIT")
                  && forms.get(i) == Form.BITS;
          select.append(", ").append(flavor.show("`c" + i + "`", forms.get(i), bits));
        }
      }
      Map<Long, List<@Nullable String>> rows = new TreeMap<>();
      try (ResultSet row = statement.executeQuery(quoted(select + " FROM `" + table + "`"))) {
        while (row.next()) {
          List<@Nullable String> texts = new ArrayList<>();
          for (int i = 0; i < forms.size(); i++) {
            texts.add(text(row, i + 2, forms.get(i)));
          }
          if (rows.put(row.getLong(1), texts) != null) {
            throw new AssertionError(table + " has the id " + row.getLong(1) + " twice");
          }
        }
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException(flavor + ": " + table, e);
    }
  }

  private @Nullable String text(ResultSet row, int index, Form form) throws SQLException {
    if (form == Form.BYTES) {
      byte[] bytes = row.getBytes(index);
      return bytes == null ? null : HexFormat.of().formatHex(bytes);
    }
    // SQLite's own text for a real may leave out digits.
    return flavor == Flavor.SQLITE && row.getObject(index) instanceof Double real
        ? real.toString()
        : row.getString(index);
  }

  /** Loads a table into this database, and returns the rejects by id. */
  Map<Long, Reject> load(Table source, JdbcWriter writer) {
    try (Pipeline pipeline =
        Pipeline.named("values" + runs++)
            .from(FullLoad.of(source))
            .to(writer)
            .continueOnErrors(10_000)
            .build()) {
      SyncReport report = pipeline.runOnce();
      Map<Long, Reject> rejects = new HashMap<>();
      report.rejects().forEach(reject -> rejects.put(reject.row().field(0).asLong(), reject));
      return rejects;
    }
  }

  JdbcWriter writer() {
    return JdbcWriter.into(database).createMissingTables();
  }

  @Override
  public void close() throws SQLException {
    try (server;
        plain;
        database) {
      undo.forEach(server::executeAsAdmin);
    }
  }
}
