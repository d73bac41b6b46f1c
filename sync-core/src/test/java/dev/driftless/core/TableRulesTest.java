package dev.driftless.core;

import static dev.driftless.core.People.PEOPLE;
import static dev.driftless.core.People.person;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import dev.driftless.core.value.Kind;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class TableRulesTest extends PipelineFixture {
  private List<Row> streamed(UnaryOperator<TableRules> rules, Row... rows) {
    run(intoTarget(new Feed().unit(rows)).table("people", rules));
    return target.applied;
  }

  private SyncException refusal(UnaryOperator<TableRules> rules) {
    return failure(
        intoTarget(loading(LoadMode.KEEP, FakeTable.of("people", 1))).table("people", rules));
  }

  @Test
  void rulesApplyInTheirOwnOrderAndUseTheSourcesNames() {
    List<Row> rows =
        streamed(
            t ->
                t.renameTo("persons")
                    .renameColumn("ID", "no")
                    .exclude("name")
                    .mask("length", Mask.roundTo(2))
                    .addColumn("length", Kind.INT32)
                    .map(row -> row.with("length", row.getString("name").length()))
                    .filter(row -> row.isNull("length")),
            person(1));

    assertThat(rows.get(0).toString()).isEqualTo("persons[no=1]");
    assertThat(rows.get(0).toMap()).containsExactly(entry("no", 1), entry("length", 6L));
  }

  @Test
  void filtersAndMappingsAddUp() {
    streamed(
        t ->
            t.filter(row -> row.getInt("id") > 1)
                .filter(row -> row.getInt("id") < 3)
                .map(row -> row.with("name", "a"))
                .map(row -> row.with("name", row.get("name") + "b")),
        person(1),
        person(2),
        person(3));

    assertThat(target.table("people")).containsExactly(entry(2, "ab"));
  }

  @Test
  void aRowThatLeavesTheFilterIsDeletedByItsKeyAlone() {
    List<Row> rows =
        streamed(
            t -> t.filter(row -> !"private".equals(row.get("name"))),
            person(1),
            PEOPLE.row(1, "private"));

    assertThat(rows)
        .extracting(Row::isDeletion, row -> row.get("name"))
        .containsExactly(tuple(false, "name1"), tuple(true, null));
  }

  @Test
  void aFilteredRowWithoutAKeyIsNotSent() {
    TableSchema log = PEOPLE.identifiedBy();

    assertThat(
            streamed(t -> t.filter(row -> row.getInt("id") == 2), log.row(1, "a"), log.row(2, "b")))
        .map(row -> row.get(0))
        .containsExactly(2);
  }

  @Test
  void aLoadDropsFilteredRowsAndReadsOnlyWantedColumns() {
    TableSchema wide = PEOPLE.column("age", Kind.INT32);
    FakeTable source = new FakeTable(wide, List.of(wide.row(1, "a", 30), wide.row(2, "b", 40)));
    run(intoTarget(loading(LoadMode.KEEP, source)).table("people", t -> t.select("id", "age")));
    assertThat(source.columnsAskedFor).containsExactly("id", "age");
    assertThat(target.table("people")).containsExactly(entry(1, 30), entry(2, 40));

    SyncReport report =
        run(
            intoTarget(loading(LoadMode.KEEP, source))
                .table(
                    "people",
                    t -> t.select("id", "age").filter(row -> "a".equals(row.get("name")))));
    assertThat(List.of(report.written(), report.deleted())).containsExactly(1L, 0L);
  }

  @Test
  void keepDeletedSendsNoDeletion() {
    run(intoTarget(feed.unit(person(1), PEOPLE.deletion(1))).keepDeleted());

    assertThat(target.keys()).containsExactly(1);
  }

  @Test
  void aMappedKeyAppliesToDeletionsToo() {
    streamed(
        t -> t.map(row -> row.with("id", row.getInt("id") + 100)).identifiedBy("id"),
        person(1),
        person(2),
        PEOPLE.deletion(1));

    assertThat(target.keys()).containsExactly(102);
  }

  @Test
  void aDeletionThatLacksTheDestinationsKeyStopsTheRun() {
    feed.unit(PEOPLE.deletion(1));

    assertThat(failure(intoTarget(feed).table("people", t -> t.identifiedBy("name"))))
        .hasMessageContaining("The deletion of people[id=1] lacks the key");
    assertThat(failure(intoTarget(feed).table("people", t -> t.exclude("id"))))
        .hasMessageContaining("lacks the key");
    assertThat(run(intoTarget(feed).keepDeleted().table("people", t -> t.exclude("id"))).deleted())
        .isZero();
  }

  @Test
  void aMistypedColumnFailsTheRunBeforeAnyRow() {
    List<UnaryOperator<TableRules>> mistyped =
        List.of(
            t -> t.mask("nmae", Mask.toNull()),
            t -> t.select("nmae"),
            t -> t.exclude("nmae"),
            t -> t.renameColumn("nmae", "x"),
            t -> t.identifiedBy("nmae"),
            t -> t.filter(row -> row.isNull("nmae")),
            t -> t.map(row -> row.with("nmae", 1)));

    assertThat(mistyped)
        .allSatisfy(
            rules ->
                assertThat(refusal(rules))
                    .hasMessageContaining(
                        "No column of people is named nmae. There are: id, name"));
    assertThat(target.batches).isEmpty();
  }

  @Test
  void aMistypedTableFailsTheRun() {
    assertThat(
            failure(
                intoTarget(run -> run.announce(List.of(PEOPLE)))
                    .table("poeple", t -> t.exclude("name"))))
        .hasMessageContaining("is named poeple. There are: people");
  }

  @Test
  void aMistypedTableLetsNothingThroughWithoutAnAnnouncementEither() {
    assertThat(
            failure(
                intoTarget(run -> run.deliver(feed.unit(person(1))))
                    .table("poeple", t -> t.mask("name", Mask.toNull()))))
        .hasMessageContaining("Rows of people came, and the rules are for [poeple]");

    assertThat(target.applied).isEmpty();
  }

  @Test
  void aDetectorMayLoadOnlySomeOfTheTablesThatItAnnounced() {
    FakeTable pets = FakeTable.of("pets", 1);
    run(
        intoTarget(
                run -> {
                  run.announce(List.of(PEOPLE, pets.schema()));
                  run.load(List.of(pets), LoadMode.KEEP, 1);
                  run.deliver(feed.unit(person(1)));
                })
            .table("PEOPLE", t -> t.mask("name", Mask.toNull())));

    assertThat(target.applied).map(row -> row.get("name")).containsExactly("name1", null);
  }

  @Test
  void rulesThatContradictEachOtherAreRefused() {
    assertThat(refusal(t -> t.exclude("id", "name"))).hasMessageContaining("leave no column");
    assertThat(refusal(t -> t.identifiedBy("name").exclude("name")))
        .hasMessageContaining("not all are sent");
    assertThat(refusal(t -> t.renameColumn("name", "id")))
        .hasMessageContaining("two columns named id");
    assertThat(refusal(t -> t.mask("name", Mask.toNull()).mask("NAME", Mask.toNull())))
        .hasMessageContaining("two spellings");
    assertThat(refusal(t -> t.mask("id", Mask.roundTo(10))))
        .hasMessageContaining("would merge keys");
    assertThat(refusal(t -> t.mask("name", Mask.roundTo(10)))).hasMessageContaining("of kind TEXT");
  }

  @Test
  void aMappingMustReturnItsRowWithItsKey() {
    assertThat(refusal(t -> t.map(row -> null))).hasMessageContaining("Use filter()");
    assertThat(refusal(t -> t.map(row -> row.with("id", 2))))
        .hasMessageContainingAll("people[id=1]", "identifiedBy");
  }

  @Test
  void twoTablesCannotShareADestination() {
    assertThat(
            failure(
                intoTarget(
                        loading(LoadMode.KEEP, FakeTable.of("people", 1), FakeTable.of("pets", 1)))
                    .table("pets", t -> t.renameTo("people"))))
        .hasMessageContaining("Two tables would be written to people");
  }
}
