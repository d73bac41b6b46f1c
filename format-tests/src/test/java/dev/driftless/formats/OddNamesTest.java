package dev.driftless.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftless.cdc.Probes;
import dev.driftless.cdc.TriggerQueue;
import dev.driftless.cdc.Watermark;
import dev.driftless.core.ChangeDetector;
import dev.driftless.core.Pipeline;
import dev.driftless.core.Row;
import dev.driftless.core.Schedule;
import dev.driftless.core.TableSchema;
import dev.driftless.core.value.Kind;
import dev.driftless.hashing.RowHashes;
import dev.driftless.hashing.Synchronize;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.FullLoad;
import dev.driftless.jdbc.JdbcWriter;
import dev.driftless.jdbc.Table;
import dev.driftless.replication.Child;
import dev.driftless.replication.Flow;
import dev.driftless.replication.Node;
import dev.driftless.testkit.Engine;
import dev.driftless.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Names and values that mean something in SQL, a template or a pattern stay text everywhere. */
@ParameterizedClass
@EnumSource(names = {"POSTGRESQL", "MYSQL", "SQLITE", "H2"})
class OddNamesTest {
  private static final String ODD = "'\"`;--\n/* $$ $1 %s ? {0} {} :a ] \u00e9\\";

  @Parameter Engine engine;
  private String odd;
  private String parent;
  private String child;
  private TestDatabase from;
  private TestDatabase into;
  private Database source;
  private Database target;

  @BeforeEach
  void createTables() throws SQLException {
    odd = engine == Engine.MYSQL ? ODD.replace("{", "") + "x" : ODD;
    parent = "p" + odd;
    child = "c" + odd;
    from = engine.newDatabase();
    into = engine.newDatabase();
    source = Database.connect(from.url(), from.user(), from.password());
    target = Database.connect(into.url(), into.user(), into.password());
    execute("CREATE TABLE <p> (<k> varchar(60) PRIMARY KEY, <n> int)");
    execute(
        "CREATE TABLE <c> (<n> int PRIMARY KEY, <k> varchar(60),"
            + " CONSTRAINT <f> FOREIGN KEY (<k>) REFERENCES <p> (<k>) ON DELETE CASCADE)");
    execute("INSERT INTO <p> VALUES ('a', 1), ('b<v>', 2)");
    execute("INSERT INTO <c> VALUES (1, 'a'), (2, 'b<v>')");
  }

  @AfterEach
  void close() {
    source.close();
    target.close();
    from.close();
    into.close();
  }

  private void execute(String template) throws SQLException {
    String sql = template;
    for (String letter : List.of("p", "c", "k", "n", "f", "x")) {
      sql = sql.replace("<" + letter + ">", engine.quote(letter + odd));
    }
    boolean escapes = engine == Engine.MARIADB || engine == Engine.MYSQL;
    try (Connection connection = from.connect();
        Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      if (engine == Engine.SQLITE) {
        statement.execute("PRAGMA foreign_keys = ON");
      }
      statement.execute(
          sql.replace("<v>", odd.replace("'", "''").replace("\\", escapes ? "\\\\" : "\\")));
    }
  }

  private void change() throws SQLException {
    execute("DELETE FROM <p> WHERE <n> = 2");
    execute("INSERT INTO <p> (<k>, <n>) VALUES ('c<v>', 3)");
    execute("UPDATE <p> SET <n> = 4 WHERE <n> = 1");
  }

  private void assertAlike(String table) {
    String query =
        "SELECT %s, %s FROM %s ORDER BY 2"
            .formatted(engine.quote("k" + odd), engine.quote("n" + odd), engine.quote(table));
    assertThat(into.query(query)).isNotEmpty().isEqualTo(from.query(query));
  }

  private Pipeline pipeline(ChangeDetector detector) {
    return Pipeline.named(odd.replace("\n", ""))
        .from(detector)
        .to(JdbcWriter.into(target).createMissingTables())
        .build();
  }

  private Table parentTable() {
    return source.table(parent);
  }

  @Test
  void inTriggersAndAddedColumns() throws SQLException {
    try (Pipeline queue = pipeline(TriggerQueue.of(parentTable(), source.table(child)))) {
      queue.runOnce();
      change();
      assertThat(queue.runOnce().deleted()).isEqualTo(2);
      execute("ALTER TABLE <c> ADD <x> int");
      queue.runOnce();
      queue.disable();
    }
    assertAlike(parent);
    assertAlike(child);
  }

  @Test
  void inAWatermarkAndAProbe() throws SQLException {
    Watermark watermark =
        Watermark.of(parentTable(), "n" + odd).syncDeletes(Schedule.every(Duration.ofMillis(1)));
    try (Pipeline polling = pipeline(watermark)) {
      polling.runOnce();
      change();
      polling.runOnce();
    }
    assertAlike(parent);
    assertThat(Probes.countAndMax(parentTable(), "n" + odd).test().value().toString())
        .contains("2", "4");
  }

  @Test
  void inHashColumnsAndRelatedRows() throws SQLException {
    RowHashes hashes =
        RowHashes.of(parentTable())
            .including(source.table(child))
            .filter(engine.quote("n" + odd) + " > 0")
            .inColumns("s" + odd, "t" + odd, "i" + odd);
    try (Pipeline hashing = pipeline(hashes)) {
      hashing.runOnce();
      execute("INSERT INTO <c> VALUES (3, 'b<v>')");
      assertThat(hashing.runOnce().written()).isOne();
    }
    assertAlike(parent);
  }

  @Test
  void inLoadsAndComparisons() throws SQLException {
    try (Pipeline load = pipeline(FullLoad.of(source.tables()).replacing())) {
      load.runOnce();
      change();
      Synchronize.table(target.table(parent)).from(parentTable()).insert().update().delete().run();
      assertAlike(parent);
      assertThat(load.resync().deleted()).isOne();
      load.runOnce();
    }
    assertAlike(child);
  }

  @Test
  void inAMessage() {
    try (Pipeline missing =
        Pipeline.named("up").from(FullLoad.of(parentTable())).to(JdbcWriter.into(target)).build()) {
      assertThatThrownBy(missing::runOnce)
          .hasMessageContaining(parent.replace('\n', ' '))
          .hasMessageNotContaining("\n");
    }
    if (engine == Engine.MYSQL) {
      for (String name : List.of("a\\", "a\\`?", "{fn now()}", "{d '2020-01-01'}")) {
        Row row = TableSchema.named("t").column(name, Kind.INT32).identifiedBy(name).row(1);
        assertThatThrownBy(() -> JdbcWriter.into(target).createMissingTables().write(List.of(row)))
            .hasMessageContainingAll("would misread", name);
      }
    }
  }

  @Test
  void betweenNodes() throws SQLException {
    try (Node root =
        Node.root(source, "HQ")
            .table(parent, Flow.BOTH)
            .listen(Fixtures.LOOPBACK)
            .url("http://${hq}")
            .build()) {
      root.register(Child.named("NZ", Fixtures.KEY).description(odd));
      String url = "http://127.0.0.1:" + root.address().getPort();
      try (Node shop = Node.child(target, "NZ", url, Fixtures.KEY).createMissingTables().build()) {
        shop.sync();
        change();
        root.sync();
        shop.sync();
      }
    }
    assertAlike(parent);
  }
}
