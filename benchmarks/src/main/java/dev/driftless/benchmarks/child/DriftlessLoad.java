package dev.driftless.benchmarks.child;

import dev.driftless.core.Pipeline;
import dev.driftless.core.SyncReport;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.FullLoad;
import dev.driftless.jdbc.JdbcWriter;

/** Copies {@code orders} through the front door. Arguments: pipeline name, error budget. */
public final class DriftlessLoad {
  private DriftlessLoad() {}

  public static void main(String[] args) throws Exception {
    Rehearsal.time(() -> load(args));
  }

  private static long load(String[] args) {
    Endpoint from = Endpoint.fromEnvironment(Endpoint.SOURCE);
    Endpoint to = Endpoint.fromEnvironment(Endpoint.TARGET);
    SyncReport report;

    try (Database source = Database.connect(from.url(), from.user(), from.password());
        Database target = Database.connect(to.url(), to.user(), to.password());
        Pipeline pipeline =
            Pipeline.named(args[0])
                .from(FullLoad.of(source.table("orders")))
                .to(JdbcWriter.into(target))
                .continueOnErrors(Long.parseLong(args[1]))
                .build()) {
      report = pipeline.runOnce();
    }
    return report.rejected();
  }
}
