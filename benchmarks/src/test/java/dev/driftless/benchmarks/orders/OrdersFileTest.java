package dev.driftless.benchmarks.orders;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OrdersFileTest {
  private static final int ROWS = 10_000;

  @TempDir Path folder;

  @Test
  void aRowIsAbout180Bytes() throws IOException {
    assertThat(Files.size(write(Flaw.NONE)) / ROWS).isBetween(175L, 185L);
  }

  @ParameterizedTest
  @EnumSource(names = {"CHECK", "METADATA"})
  void aFlawChangesOneRowInEachStretchOfKeys(Flaw flaw) throws IOException {
    List<String> clean = Files.readAllLines(write(Flaw.NONE));
    List<String> flawed = Files.readAllLines(write(flaw));

    assertThat(
            IntStream.range(0, ROWS)
                .filter(i -> !clean.get(i).equals(flawed.get(i)))
                .map(i -> i * Flaw.BAD_ROWS / ROWS))
        .hasSize(Flaw.BAD_ROWS)
        .doesNotHaveDuplicates();
  }

  private Path write(Flaw flaw) throws IOException {
    Path file = folder.resolve(flaw.name());
    OrdersFile.write(file, ROWS, flaw);
    return file;
  }
}
