package dev.driftless.cdc.mysql;

import dev.driftless.cdc.dialect.Capture;
import dev.driftless.cdc.dialect.CdcDialect;
import dev.driftless.cdc.dialect.Explain;
import dev.driftless.cdc.dialect.OpenWrites;
import dev.driftless.cdc.dialect.Syntax;
import dev.driftless.jdbc.dialect.Transaction;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** MySQL and MariaDB. */
public final class MySqlCdc implements CdcDialect {

  /** A comment that starts with an exclamation mark is run, and so is none. */
  @Override
  public Syntax syntax() {
    return new Syntax(
        "(?:#|--(?=\\s|$))[^\n]*+|/\\*(?!M?!).*?\\*/",
        "'(?:[^'\\\\]|\\\\.)*+'|\"(?:[^\"\\\\]|\\\\.)*+\"|`[^`]*+`");
  }

  @Override
  public Capture capture() {
    return new MySqlCapture();
  }

  @Override
  public OpenWrites openWrites() {
    return OpenWrites.byDirtyRead();
  }

  @Override
  public <T> T readOnly(Transaction tx, Supplier<T> work) {
    tx.execute("START TRANSACTION READ ONLY");
    return work.get();
  }

  /** MySQL 9 explains as a tree unless it is told otherwise. */
  @Override
  public boolean scans(Transaction tx, String query) {
    String plan = String.join("\n", Explain.rows(tx, "EXPLAIN FORMAT=JSON " + query));
    return Pattern.compile("\"access_type\": \"(ALL|table)\"").matcher(plan).find()
        || (Pattern.compile(
                    "\"access_type\": \"index\"|\"index_access_type\": \"index_scan\"|count_rows")
                .matcher(plan)
                .find()
            && !query.toUpperCase(Locale.ROOT).contains(" LIMIT ")
            && !plan.contains("index_lookup")
            && !plan.contains("index_range_scan"));
  }
}
