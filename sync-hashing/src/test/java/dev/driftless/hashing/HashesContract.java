package dev.driftless.hashing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftless.core.Mask;
import dev.driftless.core.Pipeline;
import dev.driftless.core.PipelineBuilder;
import dev.driftless.core.StateStore;
import dev.driftless.core.TableRules;
import dev.driftless.jdbc.Table;
import dev.driftless.testkit.Engine;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What holds wherever the hashes are kept. */
abstract class HashesContract extends Contract {
  FakeApi api;
  Path folder;

  HashesContract(Engine engine) {
    super(engine);
  }

  /** Has a detector keep its hashes in the place under test. */
  abstract RowHashes kept(RowHashes hashes);

  @BeforeEach
  void takeNewDestination(@TempDir Path temporary) {
    api = new FakeApi();
    folder = temporary;
  }

  RowHashes hashes() {
    return kept(RowHashes.of(source.table("#a")));
  }

  PipelineBuilder toApi(RowHashes hashes) {
    return pipeline("#pipeline", hashes).to(api).state(StateStore.directory(folder));
  }

  void create() {
    both("CREATE TABLE #a (id int PRIMARY KEY, v int, w int)");
    source.execute("INSERT INTO #a VALUES (1, 0, 0), (2, 0, 0), (3, 0, 0)");
  }

  private RowHashes createOrders() {
    create();
    source.execute(
        "CREATE TABLE #items (code varchar(9) PRIMARY KEY, label varchar(9))",
        "CREATE TABLE #lines (a_id int, n int, qty int, note varchar(9), item varchar(9), PRIMARY KEY (n, a_id),"
            + " FOREIGN KEY (a_id) REFERENCES #a (id), FOREIGN KEY (item) REFERENCES #items (code))",
        "INSERT INTO #items VALUES ('x', 'nail'), ('y', 'screw')",
        "INSERT INTO #lines VALUES (1, 1, 5, NULL, 'x'), (2, 1, 5, NULL, 'y'), (1, 2, 7, NULL, 'x')");
    return hashes().including(source.table("#items")).including(source.table("#lines"));
  }

  private void assertResends(PipelineBuilder pipeline, String change, Integer... ids) {
    source.execute(change.split("; ", -1));
    api.sent.clear();
    run(pipeline);
    assertThat(api.sent).as(change).containsExactlyInAnyOrder(ids);
  }

  @Test
  void attributesDecideWhenToSendAndNotWhat() {
    create();
    PipelineBuilder pipeline = pipeline(hashes().attributes("V"));
    assertSends(pipeline, 3, 0);

    source.execute("UPDATE #a SET w = 1", "INSERT INTO #a (id) VALUES (4)");
    assertSends(pipeline, 1, 0);
    source.execute("UPDATE #a SET v = NULL WHERE id = 2");
    assertSends(pipeline, 1, 0);

    assertThat(target.rows("#a")).containsExactly("1 0 0", "2 null 1", "3 0 0", "4 null null");
  }

  @Test
  void valuesThatOnlyLookAlikeAreSentAgain() {
    source.execute(
        "CREATE TABLE #a (id int PRIMARY KEY, a varchar(9), b varchar(9), n decimal(5, 2), big bigint)",
        "INSERT INTO #a VALUES (1, 'ab', 'c', 1.5, 1)");
    PipelineBuilder pipeline = toApi(hashes().algorithm("sha256"));
    run(pipeline);

    for (String change :
        List.of(
            "a = 'a', b = 'bc'",
            "a = NULL",
            "a = 'NULL'",
            "a = 'x', b = NULL",
            "a = NULL, b = 'x'",
            "n = -1.5",
            "big = 4294967296")) {
      assertResends(pipeline, "UPDATE #a SET " + change, 1);
    }
    assertResends(pipeline, "UPDATE #a SET n = -1.50");
  }

  @Test
  void aChangedAddedOrRemovedRelatedRowSendsItsRecord() {
    PipelineBuilder pipeline =
        toApi(createOrders().attributes("v", source.name("#lines.qty"), source.name("#items.*")));
    assertSends(pipeline, 3, 0);

    assertResends(pipeline, "UPDATE #lines SET qty = 6 WHERE a_id = 2", 2);
    assertResends(pipeline, "UPDATE #lines SET qty = 12 - qty WHERE a_id = 1", 1);
    assertResends(pipeline, "INSERT INTO #lines VALUES (3, 1, NULL, NULL, NULL)", 3);
    assertResends(pipeline, "DELETE FROM #lines WHERE a_id = 3", 3);
    assertResends(pipeline, "UPDATE #items SET label = 'pin' WHERE code = 'x'", 1);
    assertResends(pipeline, "UPDATE #lines SET note = 'unhashed'");
    assertResends(
        pipeline,
        "DELETE FROM #lines WHERE a_id = 1 AND n = 1; INSERT INTO #lines VALUES (1, 1, 7, NULL, 'x')");
  }

  @Test
  void aFilterOnARelatedTableLimitsOnlyWhatIsHashed() {
    PipelineBuilder pipeline =
        toApi(
            createOrders()
                .filter(source.name("#LINES.Qty BETWEEN 1 AND 6 and (#a.w = 0 OR w IS NULL)"))
                .nested());
    assertSends(pipeline, 3, 0);

    assertResends(pipeline, "UPDATE #lines SET qty = 8 WHERE qty = 7");
    assertResends(pipeline, "UPDATE #lines SET qty = 9 WHERE a_id = 2", 2);

    assertThat(api.values(source.name("#lines")).get(1))
        .isEqualToIgnoringCase("[{\"a_id\":2,\"n\":1,\"qty\":9,\"note\":null,\"item\":\"y\"}]");
    assertThat(api.values(source.name("#lines")).get(2)).isEqualTo("[]");
    assertThat(api.values(source.name("#items")).get(0))
        .isEqualToIgnoringCase("[{\"code\":\"x\",\"label\":\"nail\"}]");
  }

  @Test
  void aToOneRowIsNestedAsAnObject() {
    source.execute(
        "CREATE TABLE #b (id int PRIMARY KEY, name varchar(9))",
        "CREATE TABLE #a (id int PRIMARY KEY, b_id int, FOREIGN KEY (b_id) REFERENCES #b (id))",
        "INSERT INTO #b VALUES (7, 'it''s')",
        "INSERT INTO #a VALUES (1, 7), (2, NULL), (3, 7)");
    PipelineBuilder pipeline = toApi(hashes().including(source.table("#b")).nested());
    run(pipeline);

    assertThat(api.values(source.name("#b")))
        .map(text -> text.toLowerCase(Locale.ROOT))
        .startsWith("{\"id\":7,\"name\":\"it's\"}", "null");
    assertResends(pipeline, "UPDATE #b SET name = 'x'", 1, 3);
  }

  @Test
  void aJoinCanBeStated() {
    create();
    source.execute(
        "CREATE TABLE #notes (about int, body varchar(9))",
        "INSERT INTO #notes VALUES (2, 'a'), (9, 'orphan')");
    Table notes = source.table("#notes");
    assertThatThrownBy(() -> run(toApi(hashes().including(notes))))
        .hasMessageContaining("including(table, join)");
    PipelineBuilder pipeline =
        toApi(hashes().including(notes, source.name("#notes.about = #a.id")));
    run(pipeline);

    assertResends(pipeline, "INSERT INTO #notes VALUES (2, 'a'), (2, 'a')", 2);
  }

  @Test
  void aRowLeavesAndEntersTheFilter() {
    create();
    PipelineBuilder pipeline = pipeline(hashes().attributes("v").filter("w = 0"));
    run(pipeline);

    source.execute("UPDATE #a SET w = NULL WHERE id = 2");
    assertSends(pipeline, 0, 1);
    source.execute("UPDATE #a SET w = 0");
    assertSends(pipeline, 1, 0);

    assertThat(target.rows("#a")).hasSize(3);
  }

  @Test
  void aRowThatChangesWhileItIsBeingSentIsSentAgain() {
    create();
    api.afterTaking =
        () -> {
          api.afterTaking = () -> {};
          source.execute("UPDATE #a SET v = 5 WHERE id = 2");
        };
    run(toApi(hashes()));

    assertSends(toApi(hashes()), 1, 0);

    assertThat(api.values("v")).containsExactly("0", "5", "0");
  }

  @Test
  void aRejectedRowIsNotRememberedAsSent() {
    create();
    api.rejects = row -> row.getInt("id") == 2;
    assertThat(run(toApi(hashes()).continueOnErrors(1)).rejected()).isOne();

    api.rejects = row -> false;
    assertSends(toApi(hashes()), 1, 0);

    assertThat(api.rows).containsOnlyKeys(1, 2, 3);
    assertThat(call(toApi(hashes()), (Pipeline pipeline) -> pipeline.rejects())).isEmpty();
  }

  @Test
  void aRowThatChangesBackAfterALostAnswerIsSentAgain() {
    create();
    run(toApi(hashes()));
    source.execute("UPDATE #a SET v = 1 WHERE id = 1");
    api.loseNextAnswer();
    assertThatThrownBy(() -> run(toApi(hashes()))).hasMessageContaining("no answer");
    source.execute("UPDATE #a SET v = 0");

    assertSends(toApi(hashes()), 1, 0);

    assertThat(api.values("v")).containsOnly("0");
  }

  @Test
  void aFirstLoadThatWasCutOffGoesOn() {
    source.execute("CREATE TABLE #a (id int PRIMARY KEY)");
    source.fill("#a", 12, Integer::toString);
    api.rejects = row -> api.sent.size() == 8;
    assertThatThrownBy(() -> run(toApi(hashes()).pageSize(1, 1000)))
        .hasMessageContaining("refused");

    assertSends(toApi(hashes()), 7, 0);

    assertThat(api.rows).hasSize(12);
  }

  @Test
  void aResendSendsEveryRowOnce() {
    create();
    run(pipeline(hashes()));
    target.execute("DELETE FROM #a");

    try (Pipeline pipeline = pipeline(hashes()).build()) {
      pipeline.resend();
    }

    assertSends(pipeline(hashes()), 3, 0);
  }

  @Test
  void aResyncMendsWhatTheHashesCannotKnow() {
    create();
    run(pipeline(hashes()));
    target.execute("UPDATE #a SET v = 9 WHERE id = 1", "INSERT INTO #a VALUES (7, 0, 0)");
    source.execute("UPDATE #a SET v = 1 WHERE id = 2");
    assertThat(call(pipeline(hashes()), Pipeline::verify).toString())
        .isEqualTo("0 missing, 2 changed, 1 extra");

    assertThat(call(pipeline(hashes()), Pipeline::resync).written()).isEqualTo(2);

    assertThat(target.rows("#a")).containsExactly("1 0 0", "2 1 0", "3 0 0");
    source.execute("UPDATE #a SET v = 0");
    assertSends(pipeline(hashes()), 1, 0);
  }

  @Test
  void anUnknownAttributeOrAKeylessTableIsNamed() {
    create();
    source.execute("CREATE TABLE #b (v int)");

    assertThatThrownBy(() -> run(pipeline(hashes().attributes("typo"))))
        .hasMessageContaining("typo");
    assertThatThrownBy(() -> run(pipeline(hashes().attributes("Other.v"))))
        .hasMessageContaining("table Other");
    assertThatThrownBy(() -> run(pipeline(kept(RowHashes.of(source.table("#b"))))))
        .hasMessageContaining("identifiedBy");
  }

  @Test
  void aRowUnderANewKeyIsSentWhateverItsAttributes() {
    create();
    PipelineBuilder pipeline = toApi(hashes().attributes("v"));
    run(pipeline);
    source.execute("UPDATE #a SET id = 9 WHERE id = 1");

    assertThat(run(pipeline).written()).isOne();

    assertThat(api.rows).containsKey(9);
  }

  @Test
  void rowsFollowTheRulesFilterAndANewMaskWhateverTheirAttributes() {
    create();
    Function<UnaryOperator<TableRules>, PipelineBuilder> with =
        rules -> toApi(hashes().attributes("id")).table(source.name("#a"), rules);
    PipelineBuilder filtered = with.apply(rules -> rules.filter(row -> row.getInt("v") == 0));
    source.execute("UPDATE #a SET v = 1 WHERE id = 1");
    run(filtered);
    source.execute("UPDATE #a SET v = 1 - v WHERE id < 3");
    run(filtered);
    assertThat(api.rows).containsOnlyKeys(1, 3);

    assertSends(with.apply(rules -> rules), 1, 0);
    assertSends(with.apply(rules -> rules.mask("w", Mask.toNull())), 3, 0);

    assertThat(api.values("w")).containsExactly("null", "null", "null");
  }
}
