package dev.driftless.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimetableTest {
  @ParameterizedTest
  @ValueSource(ints = {50, 86_400})
  void aPipelineThatWasEnabledByAClockThatIsAheadKeepsItsInterval(int seconds) {
    Orders orders = Orders.NONE.withEnable(Instant.now().plusSeconds(seconds));
    Timetable timetable = new Timetable(Schedule.every(Duration.ofHours(1)), () -> orders);
    assertThat(timetable.due().orElseThrow()).isBeforeOrEqualTo(Instant.now());
    Instant start = Instant.now();

    timetable.tried(start);

    assertThat(timetable.due()).contains(start.plus(Duration.ofHours(1)));
  }
}
