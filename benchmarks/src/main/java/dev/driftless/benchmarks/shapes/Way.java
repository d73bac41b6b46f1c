package dev.driftless.benchmarks.shapes;

import dev.driftless.cdc.TriggerQueue;
import dev.driftless.cdc.Watermark;
import dev.driftless.core.ChangeDetector;
import dev.driftless.core.Pipeline;
import dev.driftless.core.PipelineBuilder;
import dev.driftless.core.Row;
import dev.driftless.hashing.RowHashes;
import dev.driftless.hashing.Synchronize;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.FullLoad;
import dev.driftless.jdbc.JdbcWriter;
import dev.driftless.jdbc.Table;
import dev.driftless.transport.HttpReceiver;
import dev.driftless.transport.HttpTransport;
import dev.driftless.transport.Spool;
import dev.driftless.transport.channel.Key;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** An interface of Driftless, as a host that keeps running calls it. */
enum Way {
  LOAD("`FullLoad`"),
  WRITER("`JdbcWriter.write`"),
  HTTP("`FullLoad` over HTTP"),
  SPOOL("`FullLoad` through a spool"),
  QUEUE("`TriggerQueue`"),
  WATERMARK("`Watermark`"),
  HASHES("`RowHashes`"),
  STATEMENT("A `synchronize` statement");

  final String label;

  Way(String label) {
    this.label = label;
  }

  /** Whether it reads only the rows that have changed, so that its baseline must too. */
  boolean readsOnlyChanges() {
    return this == QUEUE || this == WATERMARK;
  }

  /** One host's set-up. Whoever opens it closes it. */
  static final class Host implements AutoCloseable {
    private final Database source;
    private final Database target;
    private final List<String> names;
    private final List<Runnable> steps = new ArrayList<>();
    private final List<Runnable> endings = new ArrayList<>();

    Host(Way way, Database source, Database target, List<String> names, Path folder) {
      this.source = source;
      this.target = target;
      this.names = names;
      JdbcWriter writer = JdbcWriter.into(target);
      List<Table> tables = names.stream().map(source::table).toList();
      PipelineBuilder load = Pipeline.named("load").from(FullLoad.of(tables));
      switch (way) {
        case LOAD -> add(load.to(writer));
        case WRITER -> {
          List<Row> rows = new ArrayList<>();
          try (Pipeline reading = load.toRows(rows::add).build()) {
            reading.runOnce();
          }
          steps.add(() -> writer.write(rows));
        }
        case HTTP -> {
          String key = Key.generate();
          HttpReceiver receiver =
              HttpReceiver.on(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), key)
                  .tables(names.toArray(String[]::new))
                  .into(writer)
                  .start();
          add(load.to(HttpTransport.to(receiver.uri(), key)));
          endings.add(receiver::close);
        }
        case SPOOL -> {
          Spool spool = Spool.in(folder);
          add(load.to(spool));
          add(Pipeline.named("spool").from(spool).to(writer));
        }
        case QUEUE -> add(Pipeline.named("queue").from(TriggerQueue.of(tables)).to(writer));
        case WATERMARK -> forEachTable(table -> Watermark.of(table, "rev"));
        case HASHES -> forEachTable(RowHashes::of);
        case STATEMENT ->
            names.forEach(
                table ->
                    steps.add(
                        Synchronize.statement(
                                "synchronize %1$s@b from %1$s@a with insert or update or delete"
                                    .formatted(table),
                                Map.of("a", source, "b", target))
                            ::run));
      }
    }

    private void forEachTable(Function<Table, ChangeDetector> detector) {
      names.forEach(
          table ->
              add(
                  Pipeline.named(table)
                      .from(detector.apply(source.table(table)))
                      .to(JdbcWriter.into(target))));
    }

    private void add(PipelineBuilder builder) {
      Pipeline pipeline = builder.continueOnErrors(Integer.MAX_VALUE).build();
      steps.add(pipeline::runOnce);
      endings.add(pipeline::close);
    }

    void run() {
      steps.forEach(Runnable::run);
    }

    @Override
    public void close() {
      endings.forEach(Runnable::run);
    }
  }
}
