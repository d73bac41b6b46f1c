package dev.driftless.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftless.cdc.TriggerQueue;
import dev.driftless.cdc.Watermark;
import dev.driftless.core.ChangeDetector;
import dev.driftless.core.Pipeline;
import dev.driftless.core.PipelineBuilder;
import dev.driftless.core.Receipt;
import dev.driftless.core.Row;
import dev.driftless.core.Schedule;
import dev.driftless.core.SyncReport;
import dev.driftless.core.Transport;
import dev.driftless.jdbc.FullLoad;
import dev.driftless.testkit.Engine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Units mean the same at the far side as they do to a writer in the same process. */
class UnitsTest extends Rig {

  private static final String TREE =
      "CREATE TABLE tree (id int PRIMARY KEY, parent int REFERENCES tree (id), pos int UNIQUE)";
  private static final String ALL_OF_TREE = "SELECT * FROM tree ORDER BY id";

  private static PipelineBuilder rowByRow(PipelineBuilder pipeline) {
    return pipeline.pageSize(1, 1 << 20);
  }

  @ParameterizedTest
  @EnumSource(Way.class)
  void aQueueIsFollowedThroughSwapsLateParentsAndATruncate(Way way) {
    Site source =
        site(
            Engine.POSTGRESQL,
            TREE,
            "CREATE TABLE empty (id serial PRIMARY KEY)",
            "INSERT INTO tree VALUES (1, 3, 10), (2, 3, 20), (3, NULL, 30)");
    Site target = site(Engine.POSTGRESQL, TREE.replace("id int", "id serial"));
    Supplier<SyncReport> sync =
        () ->
            way.carry(
                this,
                TriggerQueue.of(source.table("tree"), source.table("empty")),
                UnitsTest::rowByRow,
                target.writer().createMissingTables(),
                "tree",
                "empty");

    assertThat(sync.get().written()).isEqualTo(3);
    assertThat(target.sql.count("empty")).isZero();
    assertThat(target.rows("SELECT nextval('tree_id_seq')")).containsExactly("4");

    source.sql.execute(
        "UPDATE tree SET pos = NULL",
        "INSERT INTO tree VALUES (9, NULL, 40)",
        "UPDATE tree SET pos = 30 - id * 10, parent = 9 WHERE id < 3",
        "DELETE FROM tree WHERE id = 3");
    assertThat(sync.get())
        .extracting(SyncReport::written, SyncReport::deleted)
        .containsExactly(3L, 1L);
    assertThat(target.rows(ALL_OF_TREE)).containsExactly("1 9 20", "2 9 10", "9 null 40");

    source.sql.execute(
        "TRUNCATE tree", "INSERT INTO tree VALUES (5, NULL, 10)", "INSERT INTO empty VALUES (1)");
    assertThat(sync.get().deleted()).isEqualTo(3);
    assertThat(target.rows(ALL_OF_TREE)).containsExactly("5 null 10");
    assertThat(target.sql.count("empty")).isOne();
  }

  @ParameterizedTest
  @EnumSource(names = {"PUSH", "PULL"})
  void aQueueIsFollowedFromMySqlToMySql(Way way) {
    String tree =
        TREE.replace(
            "REFERENCES tree (id), pos int UNIQUE",
            ", pos int UNIQUE, FOREIGN KEY (parent) REFERENCES tree (id)");
    Site source =
        site(Engine.MYSQL, tree, "INSERT INTO tree VALUES (3, NULL, 30), (1, 3, 10), (2, 3, 20)");
    Site target = site(Engine.MYSQL, tree);
    ChangeDetector queue = TriggerQueue.of(source.table("tree"));
    way.carry(this, queue, UnitsTest::rowByRow, target.writer(), "tree");
    source.sql.execute(
        "UPDATE tree SET pos = NULL",
        "INSERT INTO tree VALUES (9, NULL, 40)",
        "UPDATE tree SET pos = 30 - id * 10, parent = 9 WHERE id < 3",
        "DELETE FROM tree WHERE id = 3");
    way.carry(this, queue, UnitsTest::rowByRow, target.writer(), "tree");
    assertThat(target.rows(ALL_OF_TREE)).containsExactly("1 9 20", "2 9 10", "9 null 40");
  }

  @ParameterizedTest
  @EnumSource(Way.class)
  void aReplacementIsAllOrNothingAndNeedsNoKey(Way way) {
    String keyless = "CREATE TABLE keyless (v int)";
    Site source =
        site(
            Engine.H2,
            CREATE_ITEMS.replace("bad", "none"),
            keyless,
            "INSERT INTO items VALUES (1, 'new'), (2, 'bad'), (3, 'new')",
            "INSERT INTO keyless VALUES (7), (7), (7)");
    Site target =
        site(
            Engine.SQLITE,
            CREATE_ITEMS,
            keyless,
            "INSERT INTO items VALUES (2, 'old'), (4, 'old')",
            "INSERT INTO keyless VALUES (1)");
    ChangeDetector load = FullLoad.of(source.database.tables()).replacing();

    assertThatThrownBy(
            () -> way.carry(this, load, UnitsTest::rowByRow, target.writer(), "items", "keyless"))
        .hasMessageContaining("[ID=2]")
        .hasMessageContaining("none is tolerated");
    assertThat(target.rows("SELECT * FROM items")).containsExactly("2 old", "4 old");

    way.carry(
        this,
        load,
        pipeline -> rowByRow(pipeline).continueOnErrors(2),
        target.writer(),
        "items",
        "keyless");
    assertThat(target.rows("SELECT * FROM items ORDER BY id"))
        .containsExactly("1 new", "2 old", "3 new");
    assertThat(target.rows("SELECT * FROM keyless")).containsExactly("7", "7", "7");
  }

  @ParameterizedTest
  @EnumSource(names = {"PUSH", "SPOOL"})
  void aWatermarkSyncsItsDeletes(Way way) {
    Site source = site(Engine.H2, CREATE_ITEMS, "INSERT INTO items VALUES (1, 'a'), (2, 'b')");
    Site target = site(Engine.H2, CREATE_ITEMS, "INSERT INTO items VALUES (3, 'gone')");
    ChangeDetector detector =
        Watermark.of(source.table("items"), "id").syncDeletes(Schedule.every(Duration.ofMillis(1)));
    way.carry(this, detector, UnitsTest::rowByRow, target.writer(), "items");
    source.sql.execute("DELETE FROM items WHERE id = 1");
    way.carry(this, detector, UnitsTest::rowByRow, target.writer(), "items");
    assertThat(target.rows("SELECT * FROM items")).containsExactly("2 b");
  }

  @ParameterizedTest
  @EnumSource(names = {"PUSH", "SPOOL"})
  void keysThatTheTargetTakesForOneAreNotMerged(Way way) {
    Site source =
        site(
            Engine.POSTGRESQL,
            "CREATE TABLE codes (code varchar(5) PRIMARY KEY)",
            "INSERT INTO codes VALUES ('ab'), ('AB'), ('ab ')");
    Site target =
        site(
            Engine.MARIADB,
            "CREATE TABLE codes (code varchar(5) COLLATE utf8mb4_general_ci PRIMARY KEY)");
    SyncReport report =
        way.carry(
            this,
            FullLoad.of(source.table("codes")),
            pipeline -> rowByRow(pipeline).continueOnErrors(5),
            target.writer(),
            "codes");
    assertThat(report)
        .extracting(SyncReport::written, SyncReport::rejected)
        .containsExactly(1L, 2L);
  }

  @ParameterizedTest
  @EnumSource(names = {"PUSH", "SPOOL"})
  void aRejectThatALaterPageOvertakesIsNotKept(Way way) {
    Site target = site(Engine.H2, CREATE_ITEMS);
    List<Row> rows = new ArrayList<>(List.of(ITEMS.row(0, "bad")));
    rows.addAll(items(1, 5));
    rows.add(ITEMS.row(0, "mended"));
    rows.addAll(items(6, 9));
    way.carry(
        this,
        changes(rows),
        pipeline -> rowByRow(pipeline).continueOnErrors(1),
        target.writer(),
        "items");
    PipelineBuilder same =
        way == Way.PUSH
            ? sending(changes(), batch -> Receipt.accepted())
            : applying(changes(), target.writer());
    assertThat(open(same.build()).rejects()).isEmpty();
    assertThat(target.rows("SELECT name FROM items WHERE id = 0")).containsExactly("mended");
  }

  @Test
  void theSplitsOfALoadAreAppliedSideBySide() {
    Site source =
        site(
            Engine.POSTGRESQL,
            CREATE_ITEMS,
            "INSERT INTO items SELECT i, 'item ' || i FROM generate_series(1, 6000) i",
            "ANALYZE items");
    Site target =
        site(
            Engine.POSTGRESQL,
            CREATE_ITEMS,
            "CREATE TABLE units (id xid8 PRIMARY KEY, began timestamptz, ended timestamptz)",
            "CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_sleep(0.01);"
                + " INSERT INTO units VALUES (pg_current_xact_id(), now(), clock_timestamp()) ON CONFLICT (id) DO UPDATE SET ended = excluded.ended; RETURN NULL; END $$",
            "CREATE TRIGGER note AFTER INSERT ON items FOR EACH STATEMENT EXECUTE FUNCTION note()");
    SyncReport report =
        Way.PUSH.carry(
            this,
            FullLoad.of(source.table("items")),
            pipeline -> pipeline.pageSize(100, 1 << 20),
            target.writer(),
            "items");
    assertThat(report.written()).isEqualTo(6000);
    assertThat(report.targetTriggers()).containsExactly("items.note");
    assertThat(target.rows("SELECT count(*), sum(id) FROM items WHERE name = 'item ' || id"))
        .containsExactly("6000 18003000");
    assertThat(
            target.rows(
                "SELECT 1 FROM units a JOIN units b ON a.id < b.id AND a.began < b.ended AND b.began < a.ended"))
        .isNotEmpty();
  }

  @Test
  void theSplitsOfALoadShareASpool() {
    Site source =
        site(
            Engine.H2,
            CREATE_ITEMS,
            "INSERT INTO items SELECT x, 'item ' || x FROM SYSTEM_RANGE(1, 6000)");
    Site target = site(Engine.SQLITE, CREATE_ITEMS);
    Way.PULL.carry(
        this,
        FullLoad.of(source.table("items")),
        pipeline -> pipeline.pageSize(100, 1 << 20),
        target.writer().insert(),
        "items");
    assertThat(target.rows("SELECT count(*), sum(id) FROM items WHERE name = 'item ' || id"))
        .containsExactly("6000 18003000");
  }

  @ParameterizedTest
  @EnumSource(Way.class)
  void reconcilingDeletesOnlyWhatWasDelivered(Way way) {
    Site source =
        site(Engine.POSTGRESQL, CREATE_ITEMS, "INSERT INTO items VALUES (1, 'a'), (2, 'b')");
    Site target = site(Engine.SQLITE, CREATE_ITEMS, "INSERT INTO items VALUES (7, 'before')");
    Supplier<SyncReport> sync =
        () ->
            way.carry(
                this,
                TriggerQueue.of(source.table("items")),
                UnitsTest::rowByRow,
                target.writer(),
                "items");
    assertThat(sync.get().written()).isEqualTo(2);
    target.sql.execute("INSERT INTO items VALUES (8, 'later')");
    source.sql.execute("VACUUM FULL items");
    assertThat(sync.get())
        .extracting(SyncReport::written, SyncReport::deleted)
        .containsExactly(2L, 0L);
    source.sql.execute("TRUNCATE items", "INSERT INTO items VALUES (2, 'back')");
    assertThat(sync.get().deleted()).isOne();
    assertThat(target.rows("SELECT * FROM items ORDER BY id"))
        .containsExactly("2 back", "7 before", "8 later");
  }

  @ParameterizedTest
  @EnumSource(Way.class)
  void reconcilingDeletesNothingFromASharedTable(Way way) {
    Site source = site(Engine.POSTGRESQL, CREATE_ITEMS, "INSERT INTO items VALUES (1, 'a')");
    Site target = site(Engine.H2, CREATE_ITEMS);
    ChangeDetector queue = TriggerQueue.of(source.table("items"));
    run(Pipeline.named("other").from(queue).to(target.writer()));
    way.carry(this, queue, UnitsTest::rowByRow, target.writer(), "items");
    source.sql.execute("TRUNCATE items");
    assertThat(way.carry(this, queue, UnitsTest::rowByRow, target.writer(), "items").notices())
        .anyMatch(notice -> notice.contains("were not removed"));
    assertThat(target.sql.count("items")).isOne();
  }

  @Test
  void aLambdaAroundTheTransportReconcilesAndARejectedRowWasNotDelivered() {
    Site source =
        site(
            Engine.POSTGRESQL,
            CREATE_ITEMS.replace("bad", "none"),
            "INSERT INTO items VALUES (1, 'a'), (7, 'bad')");
    Site target = site(Engine.H2, CREATE_ITEMS, "INSERT INTO items VALUES (7, 'before')");
    HttpTransport http = to(receiver(target.writer(), "items"));
    Transport plain = batch -> http.send(batch);
    PipelineBuilder pipeline =
        sending(TriggerQueue.of(source.table("items")), plain).continueOnErrors(1);
    assertThat(run(pipeline).rejected()).isOne();
    source.sql.execute("TRUNCATE items", "INSERT INTO items VALUES (2, 'b')");
    run(pipeline);
    assertThat(target.rows("SELECT * FROM items ORDER BY id")).containsExactly("2 b", "7 before");
  }

  @ParameterizedTest
  @EnumSource(names = {"PUSH", "SPOOL"})
  void keysThatTheTargetTakesForOneAreNotMergedAcrossSplits(Way way) {
    Site source =
        site(
            Engine.H2,
            "CREATE TABLE codes (code varchar(36) PRIMARY KEY)",
            "INSERT INTO codes SELECT 'a0000000-0000-0000-0000-' || (100000000000 + x) FROM SYSTEM_RANGE(1, 6000)",
            "INSERT INTO codes SELECT upper(max(code)) FROM codes");
    Site target =
        site(
            Engine.POSTGRESQL,
            "CREATE TABLE codes (code uuid PRIMARY KEY)",
            "INSERT INTO codes VALUES (gen_random_uuid())");
    SyncReport report =
        way.carry(
            this,
            FullLoad.of(source.table("codes")),
            pipeline -> pipeline.pageSize(100, 1 << 20).continueOnErrors(5),
            target.writer(),
            "codes");
    assertThat(report)
        .extracting(SyncReport::written, SyncReport::rejected)
        .containsExactly(6000L, 1L);
  }
}
