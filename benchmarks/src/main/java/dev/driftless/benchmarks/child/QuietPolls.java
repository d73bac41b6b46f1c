package dev.driftless.benchmarks.child;

import dev.driftless.cdc.Probes;
import dev.driftless.cdc.Watermark;
import dev.driftless.core.Pipeline;
import dev.driftless.core.Probe;
import dev.driftless.core.StateStore;
import dev.driftless.core.SyncReport;
import dev.driftless.jdbc.Database;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;

/**
 * Times looks at a table that does not change. The watermark has no target database, whose fixed
 * cost would hide any growth. Arguments: rows in the table, a new folder for the state.
 */
public final class QuietPolls {
  public static final String COLUMN = "created_at";
  private static final int WARM_UP = 100;
  private static final int MEASURED = 50;

  private QuietPolls() {}

  public static void main(String[] args) throws Exception {
    Endpoint from = Endpoint.fromEnvironment(Endpoint.SOURCE);
    long start = System.nanoTime();
    try (Database source = Database.connect(from.url(), from.user(), from.password());
        Pipeline pipeline =
            Pipeline.named("orders")
                .from(Watermark.of(source.table("orders"), COLUMN))
                .toRows(row -> {})
                .state(StateStore.directory(Path.of(args[1])))
                .build()) {
      run(pipeline, Integer.parseInt(args[0]));
      Probe probe = Probes.max(source.table("orders"), COLUMN);
      double quietRun = median(() -> run(pipeline, 0));
      double observation = median(probe::observe);
      new Lap(
              System.nanoTime() - start,
              0,
              Map.of(Figure.QUIET_RUN, quietRun, Figure.OBSERVATION, observation))
          .report();
    }
  }

  private static SyncReport run(Pipeline pipeline, long rows) {
    SyncReport report = pipeline.runOnce();
    if (report.outcome() != SyncReport.Outcome.COMPLETED || report.written() != rows) {
      throw new IllegalStateException("Expected " + rows + " rows, but " + report);
    }
    return report;
  }

  private static double median(Callable<?> look) throws Exception {
    Timings times = new Timings();
    for (int i = 0; i < WARM_UP + MEASURED; i++) {
      long start = System.nanoTime();
      look.call();
      if (i >= WARM_UP) {
        times.add(System.nanoTime() - start);
      }
    }
    return times.percentile(50);
  }
}
