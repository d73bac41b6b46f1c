package dev.driftless.core;

import static dev.driftless.core.People.PEOPLE;
import static dev.driftless.core.People.person;
import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.core.value.Kind;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RejectTest {
  private static final TableSchema TABLE = PEOPLE.column("more", Kind.TEXT);

  private static String shown(String reason, Object name, Object more) {
    return new Reject(TABLE.row(1234, name, more), "", "", "", reason, true)
        .toString()
        .substring("people: ".length());
  }

  @Test
  void theTextNamesTableKeyColumnAndSqlState() {
    assertThat(new Reject(person(7), "id=7", "name", "22001", "too long", true))
        .hasToString("people [id=7], column name: too long (SQLState 22001)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "Duplicate entry 'Grace' for key 1234 | Grace | Duplicate entry '...' for key 1234",
        "'3' is too long for varchar(3) | 3 | '...' is too long for varchar(3)",
        "Key (pin)=(123) already exists | 123 | Key (pin)=(...) already exists",
        "Failing row contains (1234, ab, null) | ab | Failing row contains (1234, ..., null)",
        "Value 'O''Brien' is bad | O'Brien | Value '...' is bad",
        "Value 'a long value that is' was cut | a long value that is cut short | Value '...' was cut",
        "Row (a long value that's not quoted) fails | a long value that's not quoted | Row (...) fails",
        "Pattern 'a.*(b' is bad | a.*(b | Pattern '...' is bad",
        "Value '123456789012345😀 x' is bad | 123456789012345😀 x | Value '...' is bad"
      })
  void valuesOtherThanTheKeyAreTakenOut(String reason, String value, String expected) {
    assertThat(shown(reason, value, "")).isEqualTo(expected);
  }

  @Test
  void aValueThatContainsAnotherGoesWhole() {
    assertThat(shown("Duplicate entry 'John.Smith@example.com'", "John", "John.Smith@example.com"))
        .isEqualTo("Duplicate entry '...'");
  }

  @Test
  void binaryDataGoesInHexToo() {
    assertThat(shown("Key (b)=(\\xcafe01) or X'CAFE01'", HexFormat.of().parseHex("cafe01"), null))
        .isEqualTo("Key (b)=(...) or X'...'");
  }

  @Test
  void theTextIsOneLine() {
    assertThat(shown("first\r\nsecond", null, null)).isEqualTo("first second");
  }
}
