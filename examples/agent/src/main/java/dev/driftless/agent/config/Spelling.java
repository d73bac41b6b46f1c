package dev.driftless.agent.config;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Matches the words that people type with those that are meant. */
public final class Spelling {
  private static final int LISTED = 25;

  private Spelling() {}

  /** How a constant is written in the file and in the output, such as {@code trigger-queue}. */
  public static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The same for {@code pageRows}, {@code page_rows} and {@code PAGE-ROWS}. */
  static String plain(String word) {
    return word.strip().toLowerCase(Locale.ROOT).replace("_", "").replace("-", "");
  }

  static Optional<String> match(String word, Collection<String> valid) {
    return valid.stream().filter(name -> plain(name).equals(plain(word))).findFirst();
  }

  /** The valid word that this one is a slip for, if any is near enough. */
  static Optional<String> nearest(String word, Collection<String> valid) {
    String typed = plain(word);
    return valid.stream()
        .filter(name -> isNear(typed, plain(name)))
        .min(Comparator.comparingInt(name -> distance(typed, plain(name))));
  }

  /** A sentence that names the nearest valid word, or else all of them. */
  public static String advice(String word, Collection<String> valid) {
    return nearest(word, valid)
        .map(name -> "Did you mean \"" + name + "\"?")
        .orElse(
            valid.isEmpty()
                ? "There is none"
                : "Choose from: "
                    + valid.stream().limit(LISTED).collect(joining(", "))
                    + (valid.size() > LISTED ? " and more" : ""));
  }

  private static boolean isNear(String typed, String name) {
    return typed.length() <= 2 * name.length() + 2
        && (distance(typed, name) <= Math.max(1, Math.max(typed.length(), name.length()) / 3)
            || (typed.length() > 3 && (name.contains(typed) || typed.startsWith(name))));
  }

  /** The fewest insertions, deletions, changes and swaps of neighbours. */
  private static int distance(String a, String b) {
    int[][] steps = new int[a.length() + 1][b.length() + 1];
    steps[0] = IntStream.rangeClosed(0, b.length()).toArray();
    for (int i = 1; i <= a.length(); i++) {
      steps[i][0] = i;
      for (int j = 1; j <= b.length(); j++) {
        int change = steps[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        steps[i][j] = Math.min(change, Math.min(steps[i - 1][j], steps[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          steps[i][j] = Math.min(steps[i][j], steps[i - 2][j - 2] + 1);
        }
      }
    }
    return steps[a.length()][b.length()];
  }
}
