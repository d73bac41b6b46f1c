package dev.driftless.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.driftless.core.Cluster;
import dev.driftless.core.Pipeline;
import dev.driftless.core.PipelineBuilder;
import dev.driftless.core.SyncException;
import dev.driftless.core.SyncReport;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.FullLoad;
import dev.driftless.jdbc.JdbcWriter;
import dev.driftless.testkit.Engine;
import dev.driftless.testkit.TestDatabase;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** A source and a target on PostgreSQL, which the tests fill and check with plain SQL. */
@ExtendWith(LoopbackSpark.Shared.class)
@Timeout(value = 5, unit = TimeUnit.MINUTES)
abstract class Route {
  static final String ITEMS = "CREATE TABLE items (id int PRIMARY KEY, name text)";

  final TestDatabase source = Engine.POSTGRESQL.newDatabase();
  final TestDatabase target = Engine.POSTGRESQL.newDatabase();
  final Database from = connect(source);
  final Database into = connect(target);

  static Database connect(TestDatabase database) {
    return Database.connect(database.url(), database.user(), database.password());
  }

  @AfterEach
  void close() {
    try (source;
        target;
        from) {
      into.close();
    }
  }

  /** Gives the source so many items. */
  void fill(int rows) {
    source.execute(ITEMS, items(rows), "ANALYZE items");
  }

  static String items(int rows) {
    return "INSERT INTO items SELECT i, 'item ' || i FROM generate_series(1, " + rows + ") i";
  }

  /** Pages of 20 rows, which makes splits of about 100. */
  JdbcWriter writer() {
    return JdbcWriter.into(into).pageRows(20);
  }

  PipelineBuilder load(Cluster cluster, JdbcWriter writer) {
    return Pipeline.named("copy").from(FullLoad.of(from.tables()).on(cluster)).to(writer);
  }

  static SyncReport run(PipelineBuilder builder) {
    try (Pipeline pipeline = builder.build()) {
      return pipeline.runOnce();
    }
  }

  static SyncException failure(PipelineBuilder builder) {
    SyncException failure = catchThrowableOfType(SyncException.class, () -> run(builder));
    assertThat(failure).as("the run's failure").isNotNull();
    return failure;
  }

  static String checksum(TestDatabase database, String table) {
    String rows = "CAST(t AS text) COLLATE \"C\"";
    return database
        .query(
            "SELECT count(*), md5(string_agg(%s, '|' ORDER BY %1$s)) FROM %s t"
                .formatted(rows, table))
        .toString();
  }

  void assertSame(String... tables) {
    for (String table : tables) {
      assertThat(checksum(target, table)).as(table).isEqualTo(checksum(source, table));
    }
  }
}
