package dev.driftless.core.internal;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The one rule for names: exactly, else ignoring case where that is unambiguous. */
public final class Names {
  private static final Pattern BREAKS = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]+");

  private Names() {}

  /**
   * The candidate that {@code name} means, if any.
   *
   * @param what such as {@code "column of orders"}, for a message
   * @throws IllegalArgumentException if several differ from it only in case
   */
  public static Optional<String> match(Collection<String> candidates, String name, String what) {
    if (candidates.contains(name)) {
      return Optional.of(name);
    }
    List<String> alike = candidates.stream().filter(name::equalsIgnoreCase).distinct().toList();
    if (alike.size() > 1) {
      throw new Misuse(
          "More than one %s is named %s but for case: %s. Spell it exactly"
              .formatted(what, name, alike));
    }
    return alike.stream().findFirst();
  }

  /** Like {@link #match}, but no match is an error that lists the candidates. */
  public static String require(Collection<String> candidates, String name, String what) {
    if (candidates.isEmpty()) {
      throw new Misuse("No %s is named %s. There are none at all".formatted(what, name));
    }
    return match(candidates, name, what)
        .orElseThrow(
            () ->
                new Misuse(
                    "No %s is named %s. There are: %s%s"
                        .formatted(
                            what,
                            name,
                            candidates.stream().limit(40).collect(joining(", ")),
                            candidates.size() > 40 ? " and more" : "")));
  }

  /** Text for a message or a log, in which no name can start a line of its own. */
  public static String oneLine(String text) {
    return BREAKS.matcher(text).replaceAll(" ");
  }
}
