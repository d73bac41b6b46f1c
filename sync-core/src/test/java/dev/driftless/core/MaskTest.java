package dev.driftless.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.driftless.core.value.Kind;
import java.math.BigDecimal;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MaskTest {
  private static final Mask HASH = Mask.keyedHash("0123456789abcdef".getBytes(UTF_8));

  private static Row masked(Mask mask, ColumnType type, Object value) {
    TableSchema table = TableSchema.named("t").column("v", type);
    return new Shape(table, TableRules.NONE.mask("v", mask))
        .apply(Rows.of(table, List.of(table.row(value))))
        .get(0);
  }

  private static Object masked(Mask mask, Kind kind, Object value) {
    return masked(mask, ColumnType.of(kind), value).get(0);
  }

  @Test
  void aKeyedHashIsTheHmacOfTheText() {
    byte[] key = new byte[20];
    Arrays.fill(key, (byte) 0x0b);

    // The first test case of RFC 4231.
    assertThat(masked(Mask.keyedHash(key), Kind.TEXT, "Hi There"))
        .isEqualTo("b0344c61d8db38535ca8afceaf0bf12b881dc200c9833da726e9376c2e32cff7");
  }

  @Test
  void equalValuesHashAlikeWhateverTheirWidthScaleZoneOrPadding() {
    assertThat(masked(HASH, Kind.INT16, 100))
        .isEqualTo(masked(HASH, Kind.INT64, 100))
        .isEqualTo(masked(HASH, Kind.DECIMAL, new BigDecimal("100.00")))
        .isEqualTo(masked(HASH, Kind.FLOAT64, 100.0))
        .isNotEqualTo(masked(HASH, Kind.INT16, 101));
    assertThat(masked(HASH, Kind.INSTANT, "2024-01-01 12:00+02"))
        .isEqualTo(masked(HASH, Kind.INSTANT, "2024-01-01 10:00Z"));
    assertThat(masked(HASH, ColumnType.paddedText(4), "ab  ").get(0))
        .isEqualTo(masked(HASH, Kind.TEXT, "ab"))
        .isNotEqualTo(masked(HASH, Kind.TEXT, "ab  "));
  }

  @Test
  void nullStaysNull() {
    assertThat(masked(HASH, Kind.TEXT, null)).isNull();
    assertThat(masked(Mask.roundTo(5), Kind.INT32, null)).isNull();
    assertThat(masked(Mask.cutTo(ChronoUnit.YEARS), Kind.DATE, null)).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "INT32, 15, 10, 20",
    "INT32, -15, 10, -20",
    "INT16, 32767, 10, 32770",
    "INT64, 9223372036854775807, 10, 9223372036854775810",
    "DECIMAL, 1.26, 0.05, 1.25",
    "FLOAT64, 0.26, 0.1, 0.3",
    "DECIMAL, NaN, 10, NaN",
    "FLOAT64, -Infinity, 10, -Infinity"
  })
  void aNumberIsRoundedToItsBase(Kind kind, String value, BigDecimal base, String expected) {
    assertThat(masked(Mask.roundTo(base), kind, value)).hasToString(expected);
  }

  @ParameterizedTest
  @CsvSource({"3, 2, 9.99, 5", "2, -3, 99000, 10000", "2, 5, 0.00099, 0.001"})
  void aRoundedDecimalFitsItsNewType(int precision, int scale, BigDecimal value, BigDecimal base) {
    Row row = masked(Mask.roundTo(base), ColumnType.decimal(precision, scale), value);
    ColumnType type = row.schema().columns().get(0).type();

    assertThat(row.getDecimal("v")).isGreaterThan(value);
    assertThat(row.getDecimal("v").setScale(type.scale()).precision())
        .isLessThanOrEqualTo(type.size());
  }

  @ParameterizedTest
  @CsvSource({
    "DATE, 2024-02-29, YEARS, 2024-01-01",
    "DATE, 2024-03-03, WEEKS, 2024-02-26",
    "DATE, 0300-06-15 BC, MONTHS, 0300-06-01 BC",
    "DATE, infinity, YEARS, infinity",
    "TIMESTAMP, 2024-02-29 13:14:15.5, MINUTES, 2024-02-29 13:14:00",
    "INSTANT, 2024-01-01 00:30+02, DAYS, 2023-12-31 00:00:00+00:00"
  })
  void aDateIsCutToTheStartOfItsUnit(Kind kind, String value, ChronoUnit unit, String expected) {
    Row row = masked(Mask.cutTo(unit), ColumnType.of(kind), value);

    assertThat(row.field(0).kind()).isEqualTo(kind);
    assertThat(row.getString("v")).isEqualTo(expected);
  }

  @Test
  void aWeakOrSenselessMaskIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Mask.keyedHash(new byte[15]))
        .withMessageContaining("16 bytes");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Mask.roundTo(0))
        .withMessageContaining("above 0");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Mask.cutTo(ChronoUnit.NANOS))
        .withMessageContaining("seconds to years");
  }
}
