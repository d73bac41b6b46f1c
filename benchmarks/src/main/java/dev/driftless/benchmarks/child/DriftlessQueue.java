package dev.driftless.benchmarks.child;

import dev.driftless.cdc.TriggerQueue;
import dev.driftless.core.Pipeline;
import dev.driftless.core.SyncReport;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.JdbcWriter;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;

/** Follows {@code orders} by a trigger queue. Arguments: task, rows in the table, whether tuned. */
public final class DriftlessQueue {
  private DriftlessQueue() {}

  public static void main(String[] args)
      throws IOException, SQLException, InterruptedException, ExecutionException {
    Task task = Task.valueOf(args[0]);
    Endpoint from = Endpoint.fromEnvironment(Endpoint.SOURCE);
    Endpoint to = Endpoint.fromEnvironment(Endpoint.TARGET);
    long start = System.nanoTime();
    SyncReport report;
    try (Database source = Database.connect(from.url(), from.user(), from.password());
        Database target = Database.connect(to.url(), to.user(), to.password());
        Pipeline pipeline = pipeline(source, target, Boolean.parseBoolean(args[2]))) {
      if (task != Task.DRAIN) {
        pipeline.start();
        (task == Task.IDLE ? IdleQueries.measure() : Latency.measure(Integer.parseInt(args[1])))
            .report();
        return;
      }
      report = pipeline.runOnce();
    }
    new Lap(System.nanoTime() - start, report.rejected()).report();
    System.out.println(report);
  }

  public static Pipeline pipeline(Database source, Database target, boolean tuned) {
    TriggerQueue queue = TriggerQueue.of(source.table("orders"));
    return Pipeline.named("orders")
        .from(tuned ? queue.pollEvery(Duration.ofMillis(1), Duration.ofSeconds(1)) : queue)
        .to(JdbcWriter.into(target))
        .build();
  }
}
