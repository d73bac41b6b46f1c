package dev.driftless.core;

import static dev.driftless.core.People.PEOPLE;
import static dev.driftless.core.People.people;
import static dev.driftless.core.People.person;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowStateTest extends PipelineFixture {
  private static ChangeDetector sending(Row... rows) {
    return streaming(
        (from, sink) -> {
          List<StateEntry> entries =
              Stream.of(rows)
                  .map(row -> new StateEntry(utf8(row.get(0)), utf8(row.get(1))))
                  .toList();
          sink.write(Rows.of(rows[0].schema(), List.of(rows)), "hashes", entries);
        });
  }

  private static byte[] utf8(Object value) {
    return String.valueOf(value).getBytes(UTF_8);
  }

  private List<String> stored() {
    return target.store.view("test").scan("hashes", null, 100).stream()
        .map(e -> new String(e.key(), UTF_8) + "=" + new String(e.value(), UTF_8))
        .toList();
  }

  @Test
  void anEntryIsStoredWithItsRowAndRemovedWithItsDeletion() {
    run(intoTarget(sending(person(1), person(2))));
    run(intoTarget(sending(PEOPLE.deletion(1))));

    assertThat(stored()).containsExactly("2=name2");
  }

  @Test
  void theEntryOfARejectedRowStaysAsItWas() {
    run(intoTarget(sending(person(1))));
    run(intoTarget(sending(People.bad(1), People.bad(2), person(3))).continueOnErrors(2));

    assertThat(stored()).containsExactly("1=name1", "3=name3");
  }

  @Test
  void aRejectIsMatchedToItsEntryThroughMasksAndRenames() {
    run(
        intoTarget(sending(People.bad(1), person(2)))
            .continueOnErrors(1)
            .table("people", t -> t.mask("id", Mask.keyedHash(new byte[16])).renameTo("persons")));

    assertThat(stored()).containsExactly("2=name2");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 10})
  void theLastRowForAKeyDecides(int pageRows) {
    run(
        intoTarget(sending(People.bad(1), person(1), person(2), People.bad(2)))
            .continueOnErrors(2)
            .pageSize(pageRows, 1 << 20));

    assertThat(stored()).containsExactly("1=name1");
  }

  @Test
  void aRejectWithoutAKeyCostsOnlyItsOwnEntry() {
    TableSchema log = PEOPLE.identifiedBy();
    run(intoTarget(sending(log.row(1, "bad"), log.row(2, "good"))).continueOnErrors(1));

    assertThat(stored()).containsExactly("2=good");
  }

  @Test
  void rowsThatAreNotSentStillMoveTheirEntries() {
    run(intoTarget(sending(person(1))));
    run(
        intoTarget(sending(PEOPLE.deletion(1), person(2), People.bad(3), person(4)))
            .keepDeleted()
            .continueOnErrors(1)
            .table("people", t -> t.filter(row -> row.getInt("id") != 2)));

    assertThat(stored()).containsExactly("2=name2", "4=name4");
    assertThat(target.keys()).containsExactly(1, 4);
  }

  @Test
  void aUnitThatRollsBackStoresNoEntry() {
    failure(intoTarget(sending(person(1), People.bad(2))));

    assertThat(stored()).isEmpty();
  }

  @Test
  void entriesMustMatchTheirRowsAndKeepOutOfTheEnginesSpaces() {
    Rows none = Rows.of(PEOPLE, List.of());

    assertThat(
            failure(intoTarget(streaming((from, sink) -> sink.write(none, ".streams", List.of())))))
        .hasMessageContaining("starts with a dot");
    assertThat(
            failure(
                intoTarget(
                    streaming(
                        (from, sink) ->
                            sink.write(Rows.of(PEOPLE, people(2)), "hashes", List.of())))))
        .hasMessageContaining("2 rows came with 0 entries");
  }
}
