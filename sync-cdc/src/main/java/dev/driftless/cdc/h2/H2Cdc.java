package dev.driftless.cdc.h2;

import dev.driftless.cdc.dialect.Capture;
import dev.driftless.cdc.dialect.CdcDialect;
import dev.driftless.cdc.dialect.Explain;
import dev.driftless.cdc.dialect.OpenWrites;
import dev.driftless.cdc.dialect.Syntax;
import dev.driftless.core.SyncException;
import dev.driftless.jdbc.dialect.Transaction;
import java.util.function.Supplier;

/** H2. */
public final class H2Cdc implements CdcDialect {

  @Override
  public Syntax syntax() {
    return new Syntax("//[^\r\n]*+|" + Syntax.STANDARD.comment(), Syntax.STANDARD.quote())
        .withQuote("(?<![\\w$])\\$\\$.*?\\$\\$");
  }

  @Override
  public Capture capture() {
    return new H2Capture();
  }

  @Override
  public OpenWrites openWrites() {
    return OpenWrites.byDirtyRead();
  }

  /** H2 has no read-only transaction, so a write is found afterwards, and rolled back. */
  @Override
  public <T> T readOnly(Transaction tx, Supplier<T> work) {
    T result = work.get();
    if (!tx.strings(
            "SELECT 1 FROM information_schema.sessions WHERE session_id = SESSION_ID() AND contains_uncommitted")
        .isEmpty()) {
      throw new SyncException("it tried to write in a read-only transaction");
    }
    return result;
  }

  @Override
  public boolean scans(Transaction tx, String query) {
    String plan = String.join("\n", Explain.rows(tx, "EXPLAIN " + query));
    return plan.contains(".tableScan */") && !plan.contains("direct lookup");
  }
}
