package dev.driftless.benchmarks.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class StopwatchTest {
  @TempDir Path folder;

  @Test
  void countsTheWorkOfChildrenAsCpuButNotTheirWaiting() throws Exception {
    Measurement idle = time("sleep 0.5");
    Measurement busy = time("(for ((i = 0; i < 300000; i++)); do :; done) | cat");

    assertThat(idle.work()).isGreaterThanOrEqualTo(0.5);
    assertThat(idle.cpu()).isLessThan(0.1);
    assertThat(busy.cpu()).isGreaterThan(0.1);
  }

  @Test
  void failsWithTheOutputWhenTheStartOfAPipeFails() {
    assertThatThrownBy(() -> time("(echo broken >&2; exit 3) | cat"))
        .hasMessageContainingAll("exited with 3", "broken");
  }

  private Measurement time(String line) throws Exception {
    return new Stopwatch(folder).time("test", new Command(line, Map.of()));
  }
}
