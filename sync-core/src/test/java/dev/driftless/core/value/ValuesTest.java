package dev.driftless.core.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.LocalTime;
import java.util.HexFormat;
import java.util.UUID;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class ValuesTest {
  private static Field written(Object value, Kind column) {
    Bytes out = new Bytes(0);
    Values.writeAny(value, column, out);
    Field field = new Field().at(out.array(), 0).advance(column);
    assertThat(field.end()).isEqualTo(out.size());
    return field;
  }

  static Stream<Object> values() {
    return Stream.of(
        true,
        Short.MIN_VALUE,
        Integer.MIN_VALUE,
        Long.MAX_VALUE,
        new BigDecimal("1.50"),
        Float.MIN_VALUE,
        -0.0,
        Double.NaN,
        "",
        "null",
        "\\N\t\r\n\0",
        "😀\ufffd",
        new byte[0],
        new byte[] {0, -1},
        LocalTime.MAX,
        new UUID(-1, 1));
  }

  @ParameterizedTest
  @MethodSource("values")
  void aValueSurvivesInAColumnOfItsOwnKindOrOfAnother(Object value) {
    Kind kind = Values.kindOf(value);
    Bytes out = new Bytes(0);
    Values.field(value, kind).copyTo(out, Kind.DATE);
    out.nullField();
    Field loose = new Field().at(out.array(), 0).advance(Kind.DATE);

    assertThat(Values.read(written(value, kind))).isEqualTo(value);
    assertThat(loose.kind()).isEqualTo(kind);
    assertThat(Values.read(loose)).isEqualTo(value);
    assertThat(loose.advance(Kind.TEXT).isNull()).isTrue();
  }

  @Test
  void aHostsValueTakesItsColumnsKindOnlyWhereThatIsExact() {
    assertThat(Values.read(written((byte) 7, Kind.INT64))).isEqualTo(7L);
    assertThat(Values.read(written(BigInteger.TEN, Kind.INT16))).isEqualTo((short) 10);
    assertThat(Values.read(written(DayOfWeek.FRIDAY, Kind.TEXT))).isEqualTo("FRIDAY");
    assertThat(Values.read(written(1.5, Kind.INT32))).isEqualTo(1.5);
    assertThat(Values.read(written("0000-00-00", Kind.DATE))).isEqualTo("0000-00-00");
  }

  @ParameterizedTest
  @EnumSource(names = {"TEXT", "BINARY"})
  void halfASurrogatePairIsRefusedAndNotReplaced(Kind column) {
    Field field = written("a\ud83d", column);

    assertThat(catchThrowableOfType(Misfit.class, () -> Values.read(field)))
        .extracting(Misfit::sqlState)
        .isEqualTo("22021");
  }

  @Test
  void brokenTextsStayDistinct() {
    assertThat(
            Stream.of("a\ud83d", "b\ud83d", "a\ud83e")
                .map(text -> HexFormat.of().formatHex(Utf8.encode(text))))
        .doesNotHaveDuplicates();
  }

  @Property(seed = "1")
  void anIntegerIsWrittenAsJavaWritesIt(@ForAll long value) {
    assertThat(Values.text(Values.field(value, Kind.INT64))).isEqualTo(Long.toString(value));
  }
}
