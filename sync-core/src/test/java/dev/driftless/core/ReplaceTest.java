package dev.driftless.core;

import static dev.driftless.core.People.person;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplaceTest extends PipelineFixture {
  private final FakeTable source = FakeTable.of("people", 6);
  private final ChangeDetector replace = loading(LoadMode.REPLACE, source);

  @BeforeEach
  void storeAnOldRow() {
    target.write(List.of(person(99)));
  }

  @Test
  void theOldRowsStayUntilAllNewOnesAreThere() {
    List<Object> seen = new CopyOnWriteArrayList<>();
    target.store.beforeCommit = () -> seen.addAll(target.keys());

    assertThat(run(intoTarget(run -> run.load(List.of(source), LoadMode.REPLACE, 3))).written())
        .isEqualTo(6);
    assertThat(seen).containsOnly(99);
    assertThat(target.keys()).containsExactly(1, 2, 3, 4, 5, 6);
    assertThat(target.store.view("test").scan(".load.pages", null, 1)).isEmpty();
  }

  @Test
  void stagedPagesOutliveAFailure() {
    Runnable once = failingAt(new SyncException("source broke"), 3);
    source.beforeRead = first -> once.run();
    failure(intoTarget(replace));
    assertThat(target.keys()).containsExactly(99);

    assertThat(run(intoTarget(replace)).resumed()).isTrue();
    assertThat(source.reads).containsExactly(0, 2, 4);
    assertThat(target.keys()).containsExactly(1, 2, 3, 4, 5, 6);
  }

  @Test
  void stagingCountsAsAnAdvanceForRetries() {
    Runnable often = failingAt(new PassingFault("reset"), 1, 3, 5);
    source.beforeRead = first -> often.run();

    assertThat(run(intoTarget(replace)).written()).isEqualTo(6);
  }

  @Test
  void aRejectedPublicationIsReadAfreshSoThatAMendedRowArrives() {
    target.rejects = row -> "name3".equals(row.get(1));
    failure(intoTarget(replace));
    assertThat(target.keys()).containsExactly(99);

    source.rows = source.rows.stream().map(row -> row.with("name", "mended")).toList();
    assertThat(run(intoTarget(replace)).written()).isEqualTo(6);
  }

  @Test
  void parentsArePublishedFirst() {
    target.parents.put("pets", Set.of("people"));
    run(intoTarget(loading(LoadMode.REPLACE, FakeTable.of("pets", 3), source)));

    assertThat(target.applied).map(Row::table).endsWith("people", "pets", "pets", "pets");
  }

  /** A companion of one row is replaced at once, and one of six is staged. */
  @ParameterizedTest
  @ValueSource(ints = {1, 6})
  void anEmptySourceIsRefusedUnlessItIsMeant(int companionRows) {
    source.rows = List.of();
    FakeTable pets = FakeTable.of("pets", companionRows);

    assertThat(failure(intoTarget(loading(LoadMode.REPLACE, pets, source))))
        .hasMessageContainingAll("no rows for people", "evenIfEmpty()");
    assertThat(target.keys()).containsExactly(99);
    assertThat(target.table("pets")).isEmpty();

    run(intoTarget(loading(LoadMode.REPLACE_EVEN_IF_EMPTY, pets, source)));
    assertThat(target.keys()).isEmpty();
    assertThat(target.table("pets")).hasSize(companionRows);
  }

  @Test
  void aFilterThatLeavesNoRowMakesAnEmptySource() {
    assertThat(failure(intoTarget(replace).table("people", t -> t.filter(row -> false))))
        .hasMessageContaining("no rows for people");
  }

  @Test
  void anEmptySourceMayReplaceAnEmptyTable() {
    assertThat(run(intoTarget(loading(LoadMode.REPLACE, FakeTable.of("pets", 0)))).outcome())
        .isEqualTo(SyncReport.Outcome.COMPLETED);
  }

  @Test
  void keepDeletedForbidsReplacing() {
    assertThat(failure(intoTarget(replace).keepDeleted()))
        .hasMessageContaining("keepDeleted() forbids");
  }
}
