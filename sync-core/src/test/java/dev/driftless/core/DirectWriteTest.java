package dev.driftless.core;

import static dev.driftless.core.People.PEOPLE;
import static dev.driftless.core.People.people;
import static dev.driftless.core.People.person;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DirectWriteTest extends PipelineFixture {
  private static Iterable<Row> once(List<Row> rows) {
    Iterator<Row> iterator = rows.iterator();
    return new Iterable<>() {
      @Override
      public Iterator<Row> iterator() {
        return iterator;
      }
    };
  }

  @Test
  void rowsAndDeletionsAreWrittenAndNoStateIsStored() {
    SyncReport report = target.write(once(List.of(person(1), person(2), PEOPLE.deletion(1))));

    assertThat(List.of(report.written(), report.deleted())).containsExactly(2L, 1L);
    assertThat(target.keys()).containsExactly(2);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void oneBadRowUndoesTheWrite() {
    assertThat(failure(() -> target.write(List.of(person(1), People.bad(2)))))
        .hasMessageStartingWith("The write failed: Rejected people [id=2]");
    assertThat(target.keys()).isEmpty();
  }

  @Test
  void everyToleratedRejectIsInTheReport() {
    assertThat(
            target.write(IntStream.range(0, 1001).mapToObj(People::bad).toList(), 1001).rejects())
        .hasSize(1001);
  }

  @Test
  void aCollectionIsTriedAgainAfterAPassingFault() {
    Runnable first = failingAt(new PassingFault("deadlock"), 1);
    target.beforeWrite = batch -> first.run();

    assertThat(target.write(people(2)).written()).isEqualTo(2);
  }

  @Test
  void rowsThatCanBeReadOnlyOnceAreNotTriedAgain() {
    Runnable first = failingAt(new PassingFault("deadlock"), 1);
    target.beforeWrite = batch -> first.run();

    assertThat(failure(() -> target.write(once(people(2)))))
        .hasMessage("The write failed: deadlock");
  }

  @Test
  void aPassingFaultInClosingRepeatsNoRow() {
    WriteUnit unit = mock(WriteUnit.class);
    WriterSession session = mock(WriterSession.class);
    when(session.begin(any(), any())).thenReturn(unit);
    doThrow(new PassingFault("gone")).when(session).close();
    BatchWriter writer = () -> session;

    assertThat(failure(() -> writer.write(people(1)))).hasMessageContaining("gone");
    verify(unit).commit();
  }

  @Test
  void aNegativeBudgetIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> target.write(people(1), -1))
        .withMessageContaining("continueOnErrors");
  }
}
