package dev.driftless.cdc.internal.watermark;

import dev.driftless.core.value.Conversions;
import dev.driftless.core.value.Field;
import dev.driftless.core.value.Kind;
import dev.driftless.core.value.Misfit;
import dev.driftless.core.value.Values;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a mark's values as times, and writes times as such values. Besides the database's own
 * types, it knows the text and the numbers in which SQLite keeps them.
 *
 * @param zoned whether the values are instants, and not the readings of some wall clock
 */
record Dial(
    Function<Field, Optional<LocalDateTime>> reader,
    Function<LocalDateTime, Field> writer,
    boolean zoned) {
  private static final Pattern TEXT =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\d(?:([ T])\\d\\d:\\d\\d.*)?");

  /** Seconds since 1970 stay below this, and milliseconds have long passed it. */
  private static final long SECONDS_LIMIT = 300_000_000_000L;

  /** The dial for a column with such a value, if it holds times. */
  static Optional<Dial> of(Kind column, Field sample) {
    Kind kind = sample.kind();
    boolean temporal = column == Kind.DATE || column == Kind.TIMESTAMP || column == Kind.INSTANT;
    Matcher text = TEXT.matcher(kind == Kind.TEXT ? Values.text(sample) : "");
    if (text.matches()) {
      DateTimeFormatter format =
          DateTimeFormatter.ofPattern(
              text.group(1) == null ? "uuuu-MM-dd" : "uuuu-MM-dd'" + text.group(1) + "'HH:mm",
              Locale.ROOT);
      // Text sorts by its wall clock, so an offset in it is left aside.
      return Optional.of(
          new Dial(
              value ->
                  convert(
                      value.kind() == Kind.TEXT
                          ? Values.field(
                              Values.text(value)
                                  .replaceFirst("(?<=:\\d\\d)(\\.\\d+)? ?[Z+-].*$", ""),
                              Kind.TEXT)
                          : value),
              at -> Values.field(format.format(at), Kind.TEXT),
              false));
    } else if (temporal && kind.isInteger()) {
      long perSecond = sample.asLong() < SECONDS_LIMIT ? 1 : 1000;
      return Optional.of(
          new Dial(
              value ->
                  Optional.of(value)
                      .filter(v -> v.kind().isInteger())
                      .map(
                          v ->
                              LocalDateTime.ofEpochSecond(
                                  v.asLong() / perSecond, 0, ZoneOffset.UTC)),
              at -> Values.field(at.toEpochSecond(ZoneOffset.UTC) * perSecond, Kind.INT64),
              true));
    }
    return temporal && !kind.isNumber()
        ? Optional.of(
            new Dial(
                Dial::convert,
                at ->
                    Values.field(
                        Conversions.convert(at.withNano(0), Kind.TIMESTAMP, column, true), column),
                column == Kind.INSTANT))
        : Optional.empty();
  }

  private static Optional<LocalDateTime> convert(Field value) {
    try {
      LocalDateTime at =
          (LocalDateTime)
              Conversions.convert(Values.readPresent(value), value.kind(), Kind.TIMESTAMP, false);
      return at.getYear() > 1 && at.getYear() <= 9999 ? Optional.of(at) : Optional.empty();
    } catch (Misfit noTime) {
      return Optional.empty();
    }
  }

  /** Values past this are taken for the future. A wall clock is given the benefit of the doubt. */
  LocalDateTime present(Instant now) {
    int behind =
        zoned ? 0 : Math.min(0, ZoneId.systemDefault().getRules().getOffset(now).getTotalSeconds());
    return LocalDateTime.ofInstant(now.plusSeconds(behind + 1L), ZoneOffset.UTC);
  }

  /**
   * Where the window starts. A wall clock's zone is not known, so it allows for any that is set
   * back then.
   */
  LocalDateTime before(LocalDateTime top, Duration lookBack) {
    LocalDateTime start = top.minus(lookBack);
    if (zoned || (top.getHour() > 4 && start.getHour() > 4 && top.getHour() < 21)) {
      return start;
    }
    for (String zone : ZoneId.getAvailableZoneIds()) {
      for (LocalDateTime at : List.of(top, top.minus(lookBack))) {
        ZoneOffsetTransition change = ZoneId.of(zone).getRules().getTransition(at);
        if (change != null
            && change.isOverlap()
            && change.getDateTimeAfter().minus(lookBack).isBefore(start)) {
          start = change.getDateTimeAfter().minus(lookBack);
        }
      }
    }
    return start;
  }
}
