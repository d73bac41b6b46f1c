package dev.driftless.faults;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.driftless.cdc.TriggerQueue;
import dev.driftless.cdc.Watermark;
import dev.driftless.core.ChangeDetector;
import dev.driftless.core.Pipeline;
import dev.driftless.core.PipelineBuilder;
import dev.driftless.core.Schedule;
import dev.driftless.core.Transport;
import dev.driftless.hashing.RowHashes;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.FullLoad;
import dev.driftless.jdbc.JdbcWriter;
import dev.driftless.jdbc.Table;
import dev.driftless.transport.HttpTransport;
import dev.driftless.transport.Spool;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * An application with a pipeline for each scenario. Only its waits are shorter than the defaults.
 */
class Host extends Program {
  /** More scenarios take turns less often, so that two cores keep up. */
  private static final Duration BETWEEN_RUNS = ofMillis(250).multipliedBy(SCENARIOS.size());

  public static void main(String[] arguments) throws Exception {
    new Host().run();
  }

  @Override
  List<Pipeline> start() throws InterruptedException {
    Database source = open(Side.SOURCE);
    JdbcWriter writer = JdbcWriter.into(open(Side.TARGET)).createMissingTables();
    List<Pipeline> pipelines = new ArrayList<>();
    for (String name : SCENARIOS) {
      Scenario scenario = Scenario.named(name);
      PipelineBuilder pipeline =
          named(name).from(patiently(() -> detector(scenario, source.table(name))));
      if (scenario.detector() != Scenario.Detector.QUEUE) {
        pipeline.schedule(Schedule.every(BETWEEN_RUNS));
      }
      switch (scenario.route()) {
        case DATABASE -> pipeline.to(writer);
        case HTTP -> pipeline.to(http()).state(source.stateStore());
        case SPOOL -> {
          Spool spool = Spool.in(Path.of(System.getenv("SPOOLS"), name));
          pipeline.to(spool).state(source.stateStore());
          pipelines.add(named(name + " reader").from(spool).to(writer).build());
        }
      }
      pipelines.add(pipeline.build());
    }
    pipelines.forEach(Pipeline::start);
    return pipelines;
  }

  private static PipelineBuilder named(String name) {
    return Pipeline.named(name).lease(ofSeconds(3)).retry(5, ofMillis(40)).pageSize(250, 1 << 20);
  }

  ChangeDetector detector(Scenario scenario, Table table) {
    return switch (scenario.detector()) {
      case FULL -> FullLoad.of(table).replacing();
      case WATERMARK ->
          Watermark.of(table, "stamp")
              .lookBack(ofSeconds(3))
              .syncDeletes(Schedule.every(ofMillis(1)));
      case QUEUE -> TriggerQueue.of(table).pollEvery(BETWEEN_RUNS.dividedBy(3), ofSeconds(1));
      case HASHES -> RowHashes.of(table);
    };
  }

  Transport http() {
    return HttpTransport.to(URI.create(System.getenv("RECEIVER")), System.getenv("KEY"))
        .timeout(SILENCE);
  }
}
