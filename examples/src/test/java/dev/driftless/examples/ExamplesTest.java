package dev.driftless.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ExamplesTest {
  static List<String> examples() throws IOException {
    try (Stream<Path> sources = Files.list(Path.of("src/main/java/dev/driftless/examples"))) {
      return sources
          .map(source -> source.getFileName().toString().replace(".java", ""))
          .filter(name -> name.endsWith("Example"))
          .sorted()
          .toList();
    }
  }

  @Test
  void theDemoPrintsWhatTheReadmeShows() throws Exception {
    assertThat(printedBy("Demo")).isEqualTo(outputAfter("-Pdemo", "README.md"));
  }

  @ParameterizedTest
  @MethodSource("examples")
  void anExamplePrintsWhatItsPageShows(String example) throws Exception {
    assertThat(printedBy(example)).isEqualTo(outputAfter("[" + example + "]", "docs/examples.md"));
  }

  private static List<String> printedBy(String example) throws ReflectiveOperationException {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    PrintStream console = System.out;
    System.setOut(new PrintStream(printed, true, UTF_8));
    try {
      Class.forName("dev.driftless.examples." + example)
          .getMethod("main", String[].class)
          .invoke(null, (Object) new String[0]);
    } finally {
      System.setOut(console);
    }
    return printed.toString(UTF_8).lines().toList();
  }

  /** The first block of text that follows a mark on a page. */
  private static List<String> outputAfter(String mark, String page) throws IOException {
    return Files.readString(Path.of("..", page))
        .lines()
        .dropWhile(line -> !line.contains(mark))
        .dropWhile(line -> !line.equals("```text"))
        .skip(1)
        .takeWhile(line -> !line.equals("```"))
        .toList();
  }
}
