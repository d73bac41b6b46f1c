package dev.driftless.cdc.polling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.cdc.Watermark;
import dev.driftless.core.ChangeDetector;
import dev.driftless.core.Pipeline;
import dev.driftless.core.PipelineBuilder;
import dev.driftless.core.Schedule;
import dev.driftless.core.SyncReport;
import dev.driftless.jdbc.JdbcWriter;
import dev.driftless.testkit.Engine;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;

/** A source and a target of one kind, for all tests of a class. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(120)
abstract class Contract {
  static final LocalDateTime START = LocalDateTime.of(2020, 6, 1, 12, 0);
  static final Schedule ALWAYS = Schedule.every(Duration.ofMillis(1));

  final Engine engine;
  final Site source;
  final Site target;

  Contract(Engine engine) {
    this.engine = engine;
    source = new Site(engine);
    target = new Site(engine);
  }

  @BeforeEach
  void takeNewNames() {
    source.takeNewNames();
    target.takeNewNames();
  }

  @AfterAll
  void dropDatabases() {
    source.close();
    target.close();
  }

  String timestamp() {
    return switch (engine) {
      case MARIADB, MYSQL -> "datetime(6)";
      default -> "timestamp";
    };
  }

  String instant() {
    return switch (engine) {
      case MARIADB, MYSQL -> "timestamp(6) NULL";
      case SQLITE -> "timestamp";
      default -> "timestamp with time zone";
    };
  }

  static String literal(LocalDateTime at) {
    return DateTimeFormatter.ofPattern("''uuuu-MM-dd HH:mm:ss''", Locale.ROOT).format(at);
  }

  static String hour(int hours) {
    return literal(START.plusHours(hours));
  }

  void create(String type) {
    both("CREATE TABLE #a (id int PRIMARY KEY, stamp " + type + ", v int)");
    source.execute("CREATE INDEX #i ON #a (stamp)");
  }

  /** Rows from 1, an hour apart. */
  void createHourly(int rows) {
    create(timestamp());
    source.fill(1, rows, i -> hour(i) + ", 0");
  }

  void both(String... statements) {
    source.execute(statements);
    target.execute(statements);
  }

  void insert(int id, String stamp) {
    source.fill(id, id, i -> stamp + ", 0");
  }

  Watermark watermark() {
    return Watermark.of(source.table("#a"), "stamp");
  }

  PipelineBuilder pipeline(ChangeDetector from) {
    return Pipeline.named(target.name("#pipeline"))
        .from(from)
        .to(JdbcWriter.into(target.database))
        .retry(2, Duration.ofMillis(1));
  }

  /** Each run is that of a host that has just started. */
  static SyncReport run(PipelineBuilder builder) {
    try (Pipeline pipeline = builder.build()) {
      return pipeline.runOnce();
    }
  }

  SyncReport run(ChangeDetector from) {
    return run(pipeline(from));
  }

  List<String> delivered() {
    return target.query("SELECT id FROM #a");
  }

  void assertCopied() {
    assertThat(target.query("SELECT * FROM #a")).isEqualTo(source.query("SELECT * FROM #a"));
  }

  /** One run sends just so many rows and evens the tables, and the next sends none. */
  void assertSends(int rows, ChangeDetector from) {
    long written = run(from).written();
    assertCopied();
    assertThat(written).isEqualTo(rows);
    assertThat(run(from).written()).as("the quiet run").isZero();
  }
}
