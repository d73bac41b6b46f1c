package dev.driftless.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares seeded random expressions with a walk through the calendar. */
class CronModelTest {
  private record Field(String text, IntPredicate matches) {}

  private final Random random = new Random(1);

  private Field field(int least, int most, boolean steppedStar) {
    int from = random.nextInt(least, most);
    int to = random.nextInt(from + 1, most + 1);
    int step = random.nextInt(2, 6);
    return switch (random.nextInt(steppedStar ? 8 : 7)) {
      case 0 -> new Field("" + to, n -> n == to);
      case 1 -> new Field(to + "," + from, n -> n == from || n == to);
      case 2 -> new Field(from + "-" + to, n -> n >= from && n <= to);
      case 3 ->
          new Field(
              from + "-" + to + "/" + step, n -> n >= from && n <= to && (n - from) % step == 0);
      case 4 -> new Field(least + "," + from + "-" + to, n -> n == least || (n >= from && n <= to));
      case 7 -> new Field("*/" + step, n -> (n - least) % step == 0);
      default -> new Field("*", n -> true);
    };
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theNextTickIsTheFirstMinuteThatMatches(boolean unix) {
    List<String> wrong = new ArrayList<>();
    for (int round = 0; round < 1500; round++) {
      Field minute = field(0, 59, true);
      Field hour = field(0, 23, true);
      Field day = field(1, 28, !unix);
      Field month = field(1, 12, true);
      Field weekday = field(0, 7, false);
      boolean either = unix && !day.text.equals("*") && !weekday.text.equals("*");
      Instant after = Instant.ofEpochSecond(1_700_000_000L + random.nextInt(100_000_000));
      LocalDateTime at =
          LocalDateTime.ofInstant(after, ZoneOffset.UTC).withSecond(0).plusMinutes(1);
      while (true) {
        int ofWeek = at.getDayOfWeek().getValue();
        boolean byWeek = weekday.matches.test(ofWeek) || weekday.matches.test(ofWeek % 7);
        boolean byMonth = day.matches.test(at.getDayOfMonth());
        if (!month.matches.test(at.getMonthValue())
            || !(either ? byWeek || byMonth : byWeek && byMonth)) {
          at = at.truncatedTo(ChronoUnit.DAYS).plusDays(1);
        } else if (hour.matches.test(at.getHour()) && minute.matches.test(at.getMinute())) {
          break;
        } else {
          at = at.plusMinutes(1);
        }
      }
      String text =
          (unix ? "" : "0 ")
              + String.join(" ", minute.text, hour.text, day.text, month.text, weekday.text);
      Instant tick = Schedule.cron(text).next(after).orElse(null);
      if (!at.toInstant(ZoneOffset.UTC).equals(tick)) {
        wrong.add(text + " after " + after + " gave " + tick + ", not " + at);
      }
    }
    assertThat(wrong).isEmpty();
  }
}
