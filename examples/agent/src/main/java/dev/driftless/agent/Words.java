package dev.driftless.agent;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Numbers, times and tables as the terminal shows them. */
final class Words {
  private Words() {}

  static String number(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  static String time(Duration time) {
    if (time.toSeconds() < 1) {
      return Math.max(0, time.toMillis()) + " ms";
    } else if (time.toSeconds() < 10) {
      return time.toSeconds() + "." + time.toMillisPart() / 100 + " s";
    } else if (time.toMinutes() < 1) {
      return time.toSeconds() + " s";
    } else if (time.toHours() < 1) {
      return time.toMinutes() + " min " + time.toSecondsPart() + " s";
    }
    return time.toHours() + " h " + time.toMinutesPart() + " min";
  }

  static String padded(String text, int width) {
    return text + " ".repeat(Math.max(0, width - text.length()));
  }

  /** Lines up rows that have the same number of cells. */
  static List<String> table(List<List<String>> rows) {
    int[] widths =
        IntStream.range(0, rows.get(0).size())
            .map(i -> rows.stream().mapToInt(row -> row.get(i).length()).max().orElse(0))
            .toArray();
    return rows.stream()
        .map(
            row ->
                IntStream.range(0, widths.length)
                    .mapToObj(i -> padded(row.get(i), widths[i]))
                    .collect(Collectors.joining("  "))
                    .stripTrailing())
        .toList();
  }
}
