package dev.driftless.core;

import static dev.driftless.core.People.PEOPLE;
import static dev.driftless.core.People.person;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.entry;

import dev.driftless.core.value.Kind;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class RowTest {
  private static Row holding(Kind kind, Object value) {
    return TableSchema.named("t").column("v", kind).row(value);
  }

  @Test
  void gettersConvertWhereThatIsExact() {
    assertThat(holding(Kind.DECIMAL, new BigDecimal("7.0")).getLong("v")).isEqualTo(7);
    assertThat(holding(Kind.INT16, 1).getBoolean("v")).isTrue();
    assertThat(holding(Kind.INT64, 7).getDouble("v")).isEqualTo(7.0);
    assertThat(holding(Kind.TEXT, "2024-02-29").getDate("v")).isEqualTo(LocalDate.of(2024, 2, 29));
    assertThat(holding(Kind.TEXT, "10:15").getTime("v")).isEqualTo(LocalTime.of(10, 15));
    assertThat(holding(Kind.INSTANT, Instant.EPOCH).getDateTime("v"))
        .isEqualTo(LocalDateTime.of(1970, 1, 1, 0, 0));
    assertThat(holding(Kind.BINARY, new byte[16]).getUuid("v")).isEqualTo(new UUID(0, 0));
    assertThat(holding(Kind.TEXT, "a").getBytes("v")).containsExactly('a');
    assertThat(holding(Kind.INT32, null).getInt("v")).isNull();
  }

  @Test
  void aGetterThatWouldAlterAValueNamesTheColumnAndNotTheValue() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> holding(Kind.FLOAT64, 1.5).getInt("v"))
        .withMessage("Column v of t: the number has a fraction");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> holding(Kind.DECIMAL, Double.NaN).getDecimal("v"))
        .withMessageContaining("use get()");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> holding(Kind.TIME, Duration.ofHours(25)).getTime("v"))
        .withMessageContaining("use get()");
  }

  @Test
  void anInfiniteInstantSurvivesBeingReadAndWrittenBack() {
    for (OffsetDateTime infinity : List.of(OffsetDateTime.MIN, OffsetDateTime.MAX)) {
      Row row = holding(Kind.INSTANT, infinity);
      assertThat(row.with("v", row.getInstant("v")).get("v")).isEqualTo(infinity);
    }
  }

  @Test
  void namesMatchExactlyElseIgnoringCaseWhereThatIsUnambiguous() {
    Row row = PEOPLE.column("NAME", Kind.TEXT).row(1, "lower", "upper");

    assertThat(List.of(row.get("ID"), row.get("name"), row.get("NAME")))
        .containsExactly(1, "lower", "upper");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> row.get("Name"))
        .withMessageContaining("Spell it exactly");
  }

  @Test
  void withChangesOneValueOfACopy() {
    Origin origin = new Origin("shop", 5);
    Row row = Rows.of(PEOPLE, List.of(person(1), person(2).from(origin), person(3))).get(1);

    assertThat(row.with("id", "loose").toMap())
        .containsExactly(entry("id", "loose"), entry("name", "name2"));
    assertThat(row.with("id", "loose").with("name", null).toMap())
        .containsExactly(entry("id", "loose"), entry("name", null));
    assertThat(row.asDeletion().with("name", "x").isDeletion()).isTrue();
    assertThat(row.with("name", "x").detach().origin()).contains(origin);
    assertThat(row.get("name")).isEqualTo("name2");
  }

  @Test
  void aLoneRowHoldsLittleMoreMemoryThanItsValues() {
    Row ofALargeBuffer = new Rows.Builder(PEOPLE, 1 << 20).add(person(1)).build().get(0);

    assertThat(ofALargeBuffer.detach().page().data().length).isLessThan(100);
    assertThat(PEOPLE.row(1, "x".repeat(100)).page().data().length).isLessThan(300);
  }

  @Test
  void theTextOfARowShowsOnlyItsKeyOnOneLine() {
    assertThat(person(1)).hasToString("people[id=1]");
    assertThat(PEOPLE.identifiedBy("name", "id").row(null, "a\nb"))
        .hasToString("people[name=a?b, id=NULL]");
  }

  @Test
  void aRowThatDoesNotMatchItsSchemaIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> PEOPLE.row(1))
        .withMessageContaining("[id, name]");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> PEOPLE.row(1, new Object()))
        .withMessageContaining("Column name of people");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> PEOPLE.deletion(1, 2))
        .withMessageContaining("key [id]");
  }
}
