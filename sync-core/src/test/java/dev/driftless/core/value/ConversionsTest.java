package dev.driftless.core.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.util.HexFormat;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConversionsTest {
  private static String convert(Kind from, String text, Kind to, boolean round) {
    Object value =
        from == Kind.BINARY
            ? HexFormat.of().parseHex(text)
            : Conversions.convert(text, Kind.TEXT, from, false);
    return Values.text(Values.field(Conversions.convert(value, from, to, round), to));
  }

  @ParameterizedTest
  @CsvSource({
    "DECIMAL, 7.00, INT16, 7",
    "INT64, -2147483648, INT32, -2147483648",
    "DECIMAL, 0.1, FLOAT64, 0.1",
    "FLOAT64, 0.1, DECIMAL, 0.1",
    "FLOAT32, 0.1, DECIMAL, 0.1",
    "FLOAT64, 4611686018427387904, INT64, 4611686018427387904",
    "FLOAT64, NaN, FLOAT32, NaN",
    "FLOAT64, -Infinity, DECIMAL, -Infinity",
    "DECIMAL, 1.0, BOOLEAN, true",
    "TEXT, FALSE, BOOLEAN, false",
    "BOOLEAN, true, INT16, 1",
    "BITS, 0101, INT32, 5",
    "INT32, 5, BITS, 101",
    "TEXT, é, BINARY, \\xc3a9",
    "DATE, 2024-02-29, INSTANT, 2024-02-29 00:00:00+00:00",
    "INSTANT, 2024-03-01T01:00+0100, DATE, 2024-03-01",
    "DATE, -infinity, TIMESTAMP, -infinity",
    "BINARY, 00112233445566778899aabbccddeeff, UUID, 00112233-4455-6677-8899-aabbccddeeff",
    "TEXT, 00112233-4455-6677-8899-AABBCCDDEEFF, UUID, 00112233-4455-6677-8899-aabbccddeeff"
  })
  void anExactConversionIsMade(Kind from, String value, Kind to, String expected) {
    assertThat(convert(from, value, to, false)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "DECIMAL, 2.5, INT32, 3",
    "INT64, 16777217, FLOAT32, 1.6777216E7",
    "INT64, 9007199254740993, FLOAT64, 9.007199254740992E15",
    "FLOAT64, 0.1, FLOAT32, 0.1",
    "DECIMAL, 1e-400, FLOAT64, 0.0",
    "TIMESTAMP, 2024-02-29 00:00:01, DATE, 2024-02-29"
  })
  void digitsAreLostOnlyWhenRoundingIsAskedFor(Kind from, String value, Kind to, String rounded) {
    assertThat(convert(from, value, to, true)).isEqualTo(rounded);
    assertThatThrownBy(() -> convert(from, value, to, false)).isInstanceOf(Misfit.class);
  }

  @ParameterizedTest
  @CsvSource({
    "INT32, 32768, INT16, 22003",
    "DECIMAL, 9223372036854775808, INT64, 22003",
    "FLOAT64, Infinity, INT64, 22003",
    "DECIMAL, 1e39, FLOAT32, 22003",
    "TEXT, 1e999999, DECIMAL, 22003",
    "TEXT, 007, INT32, 22018",
    "TEXT, ' 7', INT32, 22018",
    "INT16, 6, BOOLEAN, 22018",
    "INT32, -1, BITS, 22018",
    "TEXT, 1-2-3-4-5, UUID, 22018",
    "BINARY, ff, TEXT, 22018",
    "INT32, 20240229, DATE, 22018",
    "TEXT, 0000-00-00, DATE, 22008",
    "TEXT, 2023-02-29, DATE, 22008",
    "TEXT, 0000-01-01 BC, DATE, 22008",
    "TEXT, 999999999-12-31, DATE, 22008",
    "TEXT, 999999999-12-31 23:00-05, TIMESTAMP, 22008",
    "TEXT, 10:60, TIME, 22008"
  })
  void whatCannotFitIsRefusedWithoutShowingIt(Kind from, String value, Kind to, String sqlState) {
    Misfit misfit = catchThrowableOfType(Misfit.class, () -> convert(from, value, to, true));

    assertThat(misfit.sqlState()).isEqualTo(sqlState);
    assertThat(misfit.reason()).doesNotContain(value);
  }

  @Property(seed = "1")
  void aDoubleSurvivesAsADecimalAndAsText(@ForAll long bits) {
    double value = Double.longBitsToDouble(Long.reverseBytes(bits)) + 0.0;
    for (Kind via : List.of(Kind.DECIMAL, Kind.TEXT)) {
      Object there = Conversions.convert(value, Kind.FLOAT64, via, false);
      assertThat(Conversions.convert(there, via, Kind.FLOAT64, false)).isEqualTo(value);
    }
  }
}
