package dev.driftless.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.core.Progress;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class ScreenTest {
  private final StringWriter terminal = new StringWriter();
  private final Screen screen =
      new Screen(new PrintWriter(terminal), new PrintWriter(terminal), true);

  private static String bar(OptionalLong expected) {
    return ProgressBars.bar(
        new Progress("sales", "orders", 250_000, expected, 0, Duration.ofSeconds(25)));
  }

  @Test
  void aBarHasTheRateAndWithAnEstimateTheTimeLeft() {
    assertThat(bar(OptionalLong.of(1_000_000)))
        .isEqualTo("[#####               ]  25%  250,000 rows  10,000/s  1 min 15 s left");
    assertThat(bar(OptionalLong.empty())).isEqualTo("250,000 rows  10,000/s  orders");
  }

  @Test
  void aLogLineTakesTheFootersPlaceAndTheFooterFollowsIt() {
    screen.showFooter(List.of("bar"));
    screen.warn("log");
    screen.showFooter(List.of());

    assertThat(
            terminal
                .toString()
                .replaceAll("\u001b\\[\\?7.", "")
                .replace("\r\u001b[A\u001b[J", "<")
                .lines())
        .containsExactly("bar", "<log", "bar", "<");
  }

  @Test
  void aKeyCannotMoveTheCursorOrForgeALine() {
    screen.print("id=\u001b[2J\nsales: in sync");

    assertThat(terminal.toString().lines()).containsExactly("id= [2J sales: in sync");
  }
}
