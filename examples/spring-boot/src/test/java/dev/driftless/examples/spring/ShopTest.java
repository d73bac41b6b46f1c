package dev.driftless.examples.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ShopTest {
  @Test
  @Timeout(120)
  void itPrintsWhatItsPageShowsAndLeavesNoPipelineRunning() throws Exception {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    PrintStream console = System.out;
    System.setOut(new PrintStream(printed, true, UTF_8));
    try {
      Shop.main(new String[0]);
    } finally {
      System.setOut(console);
    }

    assertThat(Files.readString(Path.of("../../docs/examples.md")).lines())
        .containsSequence(("```text\n" + printed.toString(UTF_8) + "```").lines().toList());
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().startsWith("driftless-sales"));
  }
}
