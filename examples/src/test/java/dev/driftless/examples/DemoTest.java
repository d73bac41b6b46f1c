package dev.driftless.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class DemoTest {

  @Test
  void printsWhatTheReadmeShows() throws Exception {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();

    Demo.run(new PrintStream(printed, true, UTF_8));

    assertThat(printed.toString(UTF_8).lines()).contains("  4 West 40.00");
    assertThat(Files.readString(Path.of("..", "README.md")).lines())
        .containsSequence(printed.toString(UTF_8).lines().toList());
  }
}
