package dev.driftless.benchmarks.child;

import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.RecordChangeEvent;
import io.debezium.engine.format.ChangeEventFormat;
import java.io.IOException;
import java.net.URI;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Follows {@code orders} with the embedded engine, whose events are not converted. A drain is timed
 * until its last commit, without the engine's shutdown. Arguments: task, rows in the table, whether
 * tuned.
 */
public final class DebeziumStream {
  private DebeziumStream() {}

  public static void main(String[] args)
      throws IOException, SQLException, InterruptedException, ExecutionException {
    Task task = Task.valueOf(args[0]);
    int rows = Integer.parseInt(args[1]);
    Properties settings = settings(Endpoint.fromEnvironment(Endpoint.SOURCE));
    if (Boolean.parseBoolean(args[2])) {
      settings.putAll(tuning(task));
    }
    CountDownLatch backlog = new CountDownLatch(new Backlog(rows).changes());
    long start = System.nanoTime();
    try (DebeziumUpsert target = new DebeziumUpsert(Endpoint.fromEnvironment(Endpoint.TARGET));
        DebeziumEngine<?> engine = engine(settings, target, backlog)) {
      Thread thread = new Thread(engine, "debezium");
      thread.setDaemon(true);
      thread.start();
      if (task != Task.DRAIN) {
        Latency.measure(rows).report();
      } else if (backlog.await(2, TimeUnit.MINUTES)) {
        new Lap(System.nanoTime() - start, 0).report();
      } else {
        throw new IllegalStateException(backlog.getCount() + " changes did not arrive");
      }
    }
    // The engine's idle threads would keep the JVM alive.
    System.exit(0);
  }

  private static DebeziumEngine<?> engine(
      Properties settings, DebeziumUpsert target, CountDownLatch backlog) {
    return DebeziumEngine.create(ChangeEventFormat.of(Connect.class))
        .using(settings)
        .notifying(
            (events, committer) -> {
              try {
                target.apply(events.stream().map(RecordChangeEvent::record).toList());
              } catch (SQLException e) {
                throw new IllegalStateException("Cannot apply a batch", e);
              }
              for (RecordChangeEvent<SourceRecord> event : events) {
                committer.markProcessed(event);
                backlog.countDown();
              }
              committer.markBatchFinished();
            })
        .build();
  }

  private static Map<String, String> tuning(Task task) {
    return task == Task.DRAIN
        ? Map.of("max.batch.size", "8192", "max.queue.size", "32768", "poll.interval.ms", "10")
        : Map.of("poll.interval.ms", "1");
  }

  private static Properties settings(Endpoint from) {
    URI address = URI.create(from.url().substring("jdbc:".length()));
    Properties settings = new Properties();
    settings.setProperty("name", "orders");
    settings.setProperty("topic.prefix", "orders");
    settings.setProperty("connector.class", "io.debezium.connector.postgresql.PostgresConnector");
    settings.setProperty(
        "offset.storage", "org.apache.kafka.connect.storage.MemoryOffsetBackingStore");
    settings.setProperty("database.hostname", address.getHost());
    settings.setProperty("database.port", Integer.toString(address.getPort()));
    settings.setProperty("database.dbname", address.getPath().substring(1));
    settings.setProperty("database.user", from.user());
    settings.setProperty("database.password", from.password());
    settings.setProperty("plugin.name", "pgoutput");
    settings.setProperty("slot.name", address.getPath().substring(1));
    settings.setProperty("publication.name", "orders");
    settings.setProperty("publication.autocreate.mode", "disabled");
    settings.setProperty("snapshot.mode", "no_data");
    settings.setProperty("tombstones.on.delete", "false");
    return settings;
  }
}
