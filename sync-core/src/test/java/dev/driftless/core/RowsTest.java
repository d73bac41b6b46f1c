package dev.driftless.core;

import static dev.driftless.core.People.PEOPLE;
import static dev.driftless.core.People.ids;
import static dev.driftless.core.People.people;
import static dev.driftless.core.People.person;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.tuple;

import dev.driftless.core.internal.RowKeys;
import dev.driftless.core.internal.StoredRows;
import dev.driftless.core.value.Kind;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RowsTest {
  private static final Origin SHOP = new Origin("shöp", 9);

  private final Rows page =
      Rows.of(
          PEOPLE,
          List.of(person(1), PEOPLE.deletion(2), person(3).from(SHOP), PEOPLE.row("loose", "x")));

  @Test
  void aSliceOrAFilterKeepsDeletionsAndOrigins() {
    for (Rows part : List.of(page.slice(1, 3), page.filter(i -> i == 1 || i == 2))) {
      assertThat(part)
          .extracting(row -> row.get(0), Row::isDeletion, Row::origin)
          .containsExactly(tuple(2, true, Optional.empty()), tuple(3, false, Optional.of(SHOP)));
    }
  }

  @Test
  void aFilterAsksOnceForEachRowInOrder() {
    List<Integer> asked = new ArrayList<>();

    assertThat(ids(page.filter(i -> asked.add(i) && i % 2 == 0))).containsExactly(1, 3);
    assertThat(asked).containsExactly(0, 1, 2, 3);
  }

  @Test
  void aProjectionReordersColumnsAndFillsGapsWithNull() {
    TableSchema other =
        TableSchema.named("t")
            .column("name", Kind.TEXT)
            .column("gap", Kind.DATE)
            .column("id", Kind.INT32);

    assertThat(page.project(other, new int[] {1, -1, 0}).get(3).toMap().values())
        .containsExactly("x", null, "loose");
  }

  @Test
  void aDroppedRowLeavesNoTrace() {
    Rows.Builder builder = new Rows.Builder(PEOPLE, 0).add(person(1));
    builder.beginRow().nullField();
    builder.dropRow();

    assertThat(ids(builder.add(person(2)).build())).containsExactly(1, 2);
  }

  @Test
  void aRowOfAnotherSchemaIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Rows.of(PEOPLE.column("x", Kind.TEXT), people(1)))
        .withMessageContaining("cannot hold");
  }

  @Test
  void aStoredPageComesBackTheSame() {
    TableSchema declared =
        new TableSchema(
            "tablë",
            List.of(
                new Column("id", ColumnType.of(Kind.INT32), false),
                new Column("name", ColumnType.paddedText(9).declared("H2", "char(9)"), true)),
            List.of("id"),
            true);
    Rows back = StoredRows.decode(StoredRows.encode(page.as(declared)));

    assertThat(back.schema()).isEqualTo(declared);
    assertThat(back.stream().map(row -> tuple(row.toMap(), row.isDeletion(), row.origin())))
        .containsExactlyElementsOf(
            page.stream().map(row -> tuple(row.toMap(), row.isDeletion(), row.origin())).toList());
  }

  @Test
  void aStoredPageOfANewerFormatIsRefused() {
    assertThatIllegalStateException()
        .isThrownBy(() -> StoredRows.decode(new byte[] {2}))
        .withMessageContaining("format version 2");
  }

  @Test
  void keysDifferWhereTheirPartsDo() {
    TableSchema pair = TableSchema.named("t").column("a", Kind.TEXT).column("b", Kind.TEXT);

    assertThat(
            Stream.of(
                    pair.row("ab", "c"),
                    pair.row("a", "bc"),
                    pair.row("x", null),
                    pair.row(null, "x"),
                    pair.row("", "x"),
                    pair.row("NULL", "x"))
                .map(row -> HexFormat.of().formatHex(RowKeys.of(row, new int[] {0, 1}))))
        .doesNotHaveDuplicates();
  }
}
