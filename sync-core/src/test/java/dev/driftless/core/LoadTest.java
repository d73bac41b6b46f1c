package dev.driftless.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.mock;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class LoadTest extends PipelineFixture {
  private final FakeTable source = FakeTable.of("people", 6);
  private final ChangeDetector load = loading(LoadMode.KEEP, source);

  private void crashAt(int row, ChangeDetector detector) {
    source.beforeRead =
        first -> {
          if (first == row) {
            throw new SyncException("source broke");
          }
        };
    assertThat(failure(intoTarget(detector))).hasMessageContaining("source broke");
    source.beforeRead = first -> {};
    source.reads.clear();
  }

  @Test
  void parentsAreCommittedBeforeTheirChildrenAreRead() {
    target.parents.put("pets", Set.of("people"));
    FakeTable pets = FakeTable.of("pets", 4);
    List<Integer> parentsThen = new CopyOnWriteArrayList<>();
    pets.beforeRead = first -> parentsThen.add(target.keys().size());
    SyncReport report = run(intoTarget(run -> run.load(List.of(pets, source), LoadMode.KEEP, 3)));

    assertThat(parentsThen).containsExactly(6, 6);
    assertThat(report.written()).isEqualTo(10);
  }

  @Test
  void splitsAreReadSideBySide() {
    AtomicInteger reading = new AtomicInteger();
    source.beforeRead =
        first -> {
          reading.incrementAndGet();
          until(() -> reading.get() == 3);
        };
    run(intoTarget(run -> run.load(List.of(source), LoadMode.KEEP, 3)));

    assertThat(target.applied).map(row -> row.get(0)).containsExactlyInAnyOrder(1, 2, 3, 4, 5, 6);
  }

  @Test
  void aDestinationIsUsedByNoMoreThreadsThanItAllows() {
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    run(
        from(run -> run.load(List.of(FakeTable.of("people", 20)), LoadMode.KEEP, 4))
            .toRows(row -> threads.add(Thread.currentThread()))
            .state(target.store));

    assertThat(threads).hasSize(1);
  }

  @Test
  void aFailureInOneLaneFailsTheRunAndTheNextFinishesIt() {
    ChangeDetector parallel = run -> run.load(List.of(source), LoadMode.KEEP, 3);
    crashAt(2, parallel);
    run(intoTarget(parallel));

    assertThat(target.applied).map(row -> row.get(0)).containsExactlyInAnyOrder(1, 2, 3, 4, 5, 6);
  }

  @Test
  void aResumedLoadReadsOnlyTheRestAndSaysSo() {
    crashAt(4, load);
    SyncReport report = run(intoTarget(load));

    assertThat(source.reads).containsExactly(4);
    assertThat(report.resumed()).isTrue();
    assertThat(report.notices()).singleElement().asString().contains("new snapshot");
    assertThat(target.applied).hasSize(6);
  }

  @Test
  void aResumedLoadKeepsItsBounds() {
    crashAt(2, load);
    source.rows = source.rows.subList(1, 6);
    run(intoTarget(load));

    assertThat(target.applied).map(row -> row.get(0)).containsExactly(1, 2, 3, 4, 5, 6);
  }

  @Test
  void aLoadThatDeliveredNothingIsNotCalledResumed() {
    crashAt(0, load);

    assertThat(run(intoTarget(load)).resumed()).isFalse();
  }

  @Test
  void aCompletedLoadIsFollowedByAWholeNewOne() {
    run(intoTarget(load));
    SyncReport second = run(intoTarget(load));

    assertThat(second.resumed()).isFalse();
    assertThat(second.written()).isEqualTo(6);
  }

  @Test
  void anotherHashKeyStartsAnUnfinishedLoadAfresh() {
    Runnable once = failingAt(new SyncException("source broke"), 2);
    source.beforeRead = first -> once.run();
    failure(intoTarget(load).table("people", t -> t.mask("name", Mask.keyedHash(new byte[16]))));
    SyncReport report =
        run(
            intoTarget(load)
                .table(
                    "people",
                    t -> t.mask("name", Mask.keyedHash("another secret key".getBytes(UTF_8)))));

    assertThat(report.written()).isEqualTo(6);
    assertThat(report.notices()).singleElement().asString().contains("a new one began");
  }

  @Test
  void aTableThatMustBeOneUnitIsNotSplit() {
    target.oneUnit = true;
    run(intoTarget(load));

    assertThat(source.reads).containsExactly(0);
    assertThat(target.keys()).hasSize(6);
  }

  @Test
  void aRowThatWaitsForAnotherSplitComesAfterItsWholeLevelAlsoOnResuming() {
    target.parents.put("people", Set.of("people", "towns"));
    target.defers = row -> row.table().equals("people") && row.getInt("id") == 1;
    ChangeDetector both = loading(LoadMode.KEEP, source, FakeTable.of("towns", 1));
    crashAt(4, both);
    run(intoTarget(both));

    assertThat(target.applied)
        .filteredOn(row -> row.table().equals("people"))
        .map(row -> row.get(0))
        .containsExactly(2, 3, 4, 5, 6, 1);
  }

  @Test
  void aPageThatLacksAColumnIsRefusedAndNotFilledWithNull() {
    TableLoad narrow = mock(TableLoad.class, delegatesTo(source));
    doAnswer(
            call -> {
              call.<Consumer<Rows>>getArgument(3).accept(source.bounds());
              return null;
            })
        .when(narrow)
        .read(any(), any(), any(), any());

    assertThat(
            failure(
                intoTarget(loading(LoadMode.KEEP, narrow))
                    .table("people", t -> t.renameTo("persons"))))
        .hasMessageContaining("[id, name] of people were asked for, but [id] came");
  }
}
