package dev.driftless.formats;

import dev.driftless.cdc.Probes;
import dev.driftless.cdc.TriggerQueue;
import dev.driftless.cdc.Watermark;
import dev.driftless.core.ChangeDetector;
import dev.driftless.core.Pipeline;
import dev.driftless.core.PipelineBuilder;
import dev.driftless.core.Row;
import dev.driftless.core.Schedule;
import dev.driftless.core.SyncReport;
import dev.driftless.hashing.RowHashes;
import dev.driftless.hashing.Synchronize;
import dev.driftless.jdbc.FullLoad;
import dev.driftless.jdbc.JdbcWriter;
import dev.driftless.transport.HttpReceiver;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A host that uses everything which keeps state in a database, each with a table of its name. */
final class Host implements AutoCloseable {
  static final List<String> DETECTORS = List.of("queue", "watermark", "hashes", "columns", "probe");

  final H2 source = new H2("source");
  final H2 target = new H2("target");

  /** The id at which the load fails. */
  volatile long failsAt;

  static Host restoredFrom(Path folder) {
    Host host = new Host();
    host.source.restoreFrom(folder.resolve("source.sql"));
    host.target.restoreFrom(folder.resolve("target.sql"));
    return host;
  }

  PipelineBuilder pipeline(String name) {
    PipelineBuilder pipeline =
        Pipeline.named(name)
            .from(detector(name))
            .to(JdbcWriter.into(target.database))
            .continueOnErrors(1);
    return switch (name) {
      case "probe" -> pipeline.when(Probes.countAndMax(source.table(name), "id"));
      case "load" -> pipeline.pageSize(1, 1 << 20).table(name, rules -> rules.map(this::pass));
      case "schedule" -> pipeline.schedule(Schedule.every(Duration.ofDays(36_500)));
      default -> pipeline;
    };
  }

  private Row pass(Row row) {
    if (row.getLong("id") == failsAt) {
      throw new IllegalStateException("The load is cut off");
    }
    return row;
  }

  private ChangeDetector detector(String name) {
    return switch (name) {
      case "queue" -> TriggerQueue.of(source.table(name));
      case "watermark" -> Watermark.of(source.table(name), "id");
      case "hashes" -> RowHashes.of(source.table(name));
      case "columns" -> RowHashes.of(source.table(name)).inColumns();
      case "load" -> FullLoad.of(source.table(name)).replacing().parallelism(1);
      default -> FullLoad.of(source.table(name));
    };
  }

  static SyncReport run(PipelineBuilder builder) {
    try (Pipeline pipeline = builder.build()) {
      return pipeline.runOnce();
    }
  }

  Synchronize twoWay() {
    return Synchronize.table(target.table("twoway"))
        .from(source.table("twoway"))
        .insert()
        .update()
        .delete()
        .twoWay("twoway");
  }

  HttpReceiver receiver() {
    return HttpReceiver.on(Fixtures.LOOPBACK, Fixtures.KEY)
        .tables("items")
        .into(JdbcWriter.into(target.database).insert())
        .start();
  }

  @Override
  public void close() {
    source.close();
    target.close();
  }
}
