package dev.driftless.cdc.sqlite;

import dev.driftless.cdc.dialect.Capture;
import dev.driftless.cdc.dialect.CdcDialect;
import dev.driftless.cdc.dialect.Explain;
import dev.driftless.cdc.dialect.Syntax;
import dev.driftless.jdbc.dialect.Transaction;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** SQLite. One transaction writes at a time, so none can commit behind another. */
public final class SqliteCdc implements CdcDialect {

  @Override
  public Syntax syntax() {
    return Syntax.STANDARD.withQuote("\\[[^\\]]*+\\]");
  }

  @Override
  public Capture capture() {
    return new SqliteCapture();
  }

  @Override
  public <T> T readOnly(Transaction tx, Supplier<T> work) {
    String before = tx.strings("PRAGMA query_only").get(0);
    tx.afterwards(() -> tx.execute("PRAGMA query_only = " + before));
    tx.execute("PRAGMA query_only = 1");
    return work.get();
  }

  @Override
  public boolean scans(Transaction tx, String query) {
    List<String> plan = Explain.rows(tx, "EXPLAIN QUERY PLAN " + query);
    boolean stopsEarly =
        query.toUpperCase(Locale.ROOT).contains(" LIMIT ")
            && plan.stream().noneMatch(step -> step.contains("TEMP B-TREE"));
    // Without an index, a search for a maximum reads every row too.
    return plan.stream()
        .anyMatch(
            step ->
                (step.matches("(?s).*\tSCAN (?!CONSTANT).*") && !stopsEarly)
                    || step.matches("(?s).*\tSEARCH (?!.* USING ).*"));
  }
}
