package dev.driftless.benchmarks.harness;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;

/** A line for {@code bash}, and the variables that it gets beside the inherited ones. */
public record Command(String line, Map<String, String> environment) {
  /** Joins a program and its arguments so that the shell takes each of them literally. */
  public static String quote(List<String> words) {
    return words.stream().map(w -> "'" + w.replace("'", "'\\''") + "'").collect(joining(" "));
  }
}
