package dev.driftless.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The build runs these under the Turkish locale. The first of January 2024 was a Monday. */
class ScheduleTest {
  private static final Instant NEW_YEAR = Instant.parse("2024-01-01T00:00:00Z");

  private static void assertTicks(Schedule schedule, Instant after, String expected) {
    List<Instant> ticks =
        Stream.of(expected.split(" "))
            .map(at -> Instant.parse("2024-" + at + (at.length() == 11 ? ":00Z" : "Z")))
            .toList();
    assertThat(
            Stream.iterate(after, at -> schedule.next(at).orElseThrow())
                .skip(1)
                .limit(ticks.size()))
        .containsExactlyElementsOf(ticks);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      */15 * * * *          | 01-01T00:15 01-01T00:30
      5/20 * * * *          | 01-01T00:05 01-01T00:25 01-01T00:45 01-01T01:05
      '  00   09\t* *  * '  | 01-01T09:00 01-02T09:00
      0 9-17/4 * * *        | 01-01T09:00 01-01T13:00 01-01T17:00 01-02T09:00
      0 0 * * fri           | 01-05T00:00 01-12T00:00
      0 0 * * Thu-Fri       | 01-04T00:00 01-05T00:00 01-11T00:00
      0 0 * * 0             | 01-07T00:00 01-14T00:00
      0 0 * * 7             | 01-07T00:00 01-14T00:00
      0 0 * * sun           | 01-07T00:00 01-14T00:00
      0 0 * * sat,sun       | 01-06T00:00 01-07T00:00 01-13T00:00
      0 0 * * sat-sun       | 01-06T00:00 01-07T00:00 01-13T00:00
      0 0 * * sun-tue       | 01-02T00:00 01-07T00:00 01-08T00:00
      0 0 * * 0-2           | 01-02T00:00 01-07T00:00 01-08T00:00
      0 0 * * 6-7           | 01-06T00:00 01-07T00:00 01-13T00:00
      0 0 * * 0-7           | 01-02T00:00 01-03T00:00
      0 0 * * */2           | 01-02T00:00 01-04T00:00 01-06T00:00 01-07T00:00 01-09T00:00
      0 0 10 * fri          | 01-05T00:00 01-10T00:00 01-12T00:00
      0 0 31 * *            | 01-31T00:00 03-31T00:00
      0 0 29 feb *          | 02-29T00:00
      0 0 1 apr,Jul *       | 04-01T00:00 07-01T00:00
      0 0 1 */3 *           | 04-01T00:00 07-01T00:00
      */20 * * * * *        | 01-01T00:00:20 01-01T00:00:40 01-01T00:01
      0 0 12 * * ?          | 01-01T12:00 01-02T12:00
      0 0 0 ? * fri         | 01-05T00:00 01-12T00:00
      0 0 0 * * 0           | 01-07T00:00 01-14T00:00
      0 0 0 * * 7           | 01-07T00:00 01-14T00:00
      0 0 0 * * sat-sun     | 01-06T00:00 01-07T00:00 01-13T00:00
      0 0 0 * * sun-tue     | 01-02T00:00 01-07T00:00 01-08T00:00
      0 0 0 * * 0-2         | 01-02T00:00 01-07T00:00 01-08T00:00
      0 0 0 13 * fri        | 09-13T00:00 12-13T00:00
      0 0 0 l * *           | 01-31T00:00 02-29T00:00
      0 0 0 ? * fri#2       | 01-12T00:00 02-09T00:00
      0 0 0 * * 5L          | 01-26T00:00 02-23T00:00
      @hourly               | 01-01T01:00
      @DAILY                | 01-02T00:00
      @midnight             | 01-02T00:00
      @weekly               | 01-07T00:00
      @monthly              | 02-01T00:00
      """)
  void unixAndSpringExpressionsTickInUtc(String expression, String ticks) {
    assertTicks(Schedule.cron(expression), NEW_YEAR, ticks);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      0 0 12 * * ?        | 01-01T12:00 01-02T12:00
      0 0/30 * * * ? *    | 01-01T00:30 01-01T01:00
      0 0 0 ? * 1         | 01-07T00:00 01-14T00:00
      0 0 0 ? * 7         | 01-06T00:00
      0  0 0 ? * thu-fri  | 01-04T00:00 01-05T00:00 01-11T00:00
      0 0 0 ? * sat-sun   | 01-06T00:00 01-07T00:00 01-13T00:00
      0 0 0 ? * 6L        | 01-26T00:00
      0 0 0 ? * 6#3       | 01-19T00:00
      0 0 0 lw 3 ? 2024   | 03-29T00:00
      """)
  void quartzCountsSundayAsOne(String expression, String ticks) {
    assertTicks(Schedule.quartz(expression), NEW_YEAR, ticks);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      0 12 * * *      | 03-30T00:00 | 03-30T11:00 03-31T10:00
      30 2 * * *      | 03-30T00:00 | 03-30T01:30 03-31T01:00 04-01T00:30
      0,30 2,3 * * *  | 03-31T00:00 | 03-31T01:00 03-31T01:30 04-01T00:00
      */30 * * * *    | 03-31T00:00 | 03-31T00:30 03-31T01:00 03-31T01:30
      30 2 * * *      | 10-26T12:00 | 10-27T00:30 10-28T01:30
      30 2 * * *      | 10-27T01:10 | 10-28T01:30
      0 3 * * *       | 10-27T01:10 | 10-27T02:00
      */30 * * * *    | 10-27T00:00 | 10-27T00:30 10-27T01:00 10-27T01:30 10-27T02:00
      """)
  void aClockChangeNeitherSkipsNorRepeatsATick(String expression, String after, String ticks) {
    assertTicks(
        Schedule.cron(expression).in(ZoneId.of("Europe/Berlin")),
        Instant.parse("2024-" + after + ":00Z"),
        ticks);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "* * * *",
        "0 0 0 * * ? 2030",
        "60 * * * *",
        "0 0 * * 8",
        "0 0 30 2 *",
        "0 0 * * fry",
        "*/0 * * * *",
        "@reboot"
      })
  void aBadExpressionIsRefusedByName(String expression) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Schedule.cron(expression))
        .withMessageContaining('"' + expression + '"');
  }

  @Test
  void aQuartzYearThatHasPassedHasNoTick() {
    assertThat(Schedule.quartz("0 0 0 1 1 ? 2020").next(NEW_YEAR)).isEmpty();
  }

  @Test
  void anIntervalIsPositiveAndHasNoZone() {
    Schedule schedule = Schedule.every(Duration.ofMinutes(90));
    assertTicks(schedule, NEW_YEAR, "01-01T01:30 01-01T03:00");
    assertThatIllegalStateException().isThrownBy(() -> schedule.in(ZoneId.of("Asia/Tokyo")));
    assertThatIllegalArgumentException().isThrownBy(() -> Schedule.every(Duration.ZERO));
  }
}
