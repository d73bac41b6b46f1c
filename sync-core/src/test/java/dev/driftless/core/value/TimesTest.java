package dev.driftless.core.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class TimesTest {
  private static final long MAX_SECONDS = 9_222_000_000_000L;
  private static final LocalDate EPOCH = LocalDate.of(2000, 1, 1);

  private static void assertRoundTrips(Object value, Kind kind) {
    Field field = Values.field(value, kind);
    assertThat(Values.read(field)).isEqualTo(value);
    assertThat(Conversions.convert(Values.text(field), Kind.TEXT, kind, false)).isEqualTo(value);
  }

  @Property(seed = "1")
  void everyDateSurvivesAsBytesAndAsText(
      @ForAll @IntRange(min = Integer.MIN_VALUE + 1, max = Integer.MAX_VALUE - 1) int days) {
    assertRoundTrips(EPOCH.plusDays(days), Kind.DATE);
  }

  @Property(seed = "2", tries = 500)
  void everyTimestampSurvivesWithItsNanosecondsAndOffset(
      @ForAll @LongRange(min = -MAX_SECONDS, max = MAX_SECONDS) long seconds,
      @ForAll @IntRange(max = 999_999_999) int nanos,
      @ForAll @IntRange(min = -64_800, max = 64_800) int offset) {
    LocalDateTime local = LocalDateTime.ofEpochSecond(seconds, nanos, ZoneOffset.UTC);

    assertRoundTrips(local, Kind.TIMESTAMP);
    assertRoundTrips(local.atOffset(ZoneOffset.ofTotalSeconds(offset)), Kind.INSTANT);
  }

  @Property(seed = "3", tries = 500)
  void everyTimeSurvivesAlsoOutsideOneDay(
      @ForAll @IntRange(min = -4_000_000, max = 4_000_000) int seconds,
      @ForAll @IntRange(max = 999_999_999) int nanos) {
    Duration span = Duration.ofSeconds(seconds, nanos);

    assertRoundTrips(
        seconds >= 0 && seconds < 86_400 ? LocalTime.MIDNIGHT.plus(span) : span, Kind.TIME);
  }

  static Stream<Arguments> texts() {
    return Stream.of(
        arguments(LocalDate.of(-299, 6, 1), "0300-06-01 BC"),
        arguments(LocalDate.of(0, 12, 31), "0001-12-31 BC"),
        arguments(LocalDate.of(1582, 10, 10), "1582-10-10"),
        arguments(LocalDate.MAX, "infinity"),
        arguments(LocalDate.MIN, "-infinity"),
        arguments(LocalDateTime.MAX, "infinity"),
        arguments(OffsetDateTime.MIN, "-infinity"),
        arguments(
            LocalDateTime.parse("1999-12-31T23:59:59.000000001"), "1999-12-31 23:59:59.000000001"),
        arguments(
            OffsetDateTime.parse("2024-02-29T00:00:00.25+13:45"), "2024-02-29 00:00:00.25+13:45"),
        arguments(
            OffsetDateTime.parse("+294277-01-09T22:00:54+18:00"), "294277-01-09 22:00:54+18:00"),
        arguments(Duration.ofDays(1), "24:00:00"),
        arguments(Duration.ofNanos(-1), "-00:00:00.000000001"));
  }

  @ParameterizedTest
  @MethodSource("texts")
  void theTextIsThatOfSql(Object value, String text) {
    assertThat(Values.text(Values.field(value, Values.kindOf(value)))).isEqualTo(text);
    assertRoundTrips(value, Values.kindOf(value));
  }

  static Stream<Object> tooFar() {
    return Stream.of(
        EPOCH.plusDays(Integer.MAX_VALUE),
        EPOCH.plusDays(Integer.MIN_VALUE),
        LocalDate.MAX.minusDays(1),
        EPOCH.atStartOfDay().plus(Duration.of(Long.MAX_VALUE, ChronoUnit.MICROS)),
        LocalDateTime.MIN.plusDays(1),
        Instant.MAX.minusSeconds(1));
  }

  @ParameterizedTest
  @MethodSource("tooFar")
  void aFiniteValueIsRefusedRatherThanMadeInfinite(Object value) {
    assertThatThrownBy(() -> Values.writeAny(value, Kind.TEXT, new Bytes(0)))
        .isInstanceOf(Misfit.class);
  }
}
