package dev.driftless.agent.config;

import java.util.Comparator;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.regex.Pattern;

/**
 * The file's passwords and keys, to be taken out of what drivers and other servers say.
 * Thread-safe.
 */
public final class Secrets {
  private static final Pattern IN_URL =
      Pattern.compile("(?i)(?:password|pwd|secret|token|key)\\w*=([^&;]+)|//[^/:@]*:([^@]+)@");

  /** A shorter secret is hidden only as a whole word, since other words can hold it. */
  private static final int UNMISTAKABLE = 8;

  private final NavigableSet<String> longestFirst =
      new ConcurrentSkipListSet<>(
          Comparator.comparingInt(String::length)
              .reversed()
              .thenComparing(Comparator.naturalOrder()));

  void add(String secret) {
    if (!secret.isBlank()) {
      longestFirst.add(secret.strip());
    }
  }

  void addUrl(String url) {
    add(url);
    IN_URL
        .matcher(url)
        .results()
        .forEach(part -> add(Objects.requireNonNullElse(part.group(1), part.group(2))));
  }

  /** What a failure says, fit to be shown. */
  public String hide(Throwable failure) {
    return hide(Objects.requireNonNullElse(failure.getMessage(), failure.toString()));
  }

  public String hide(String text) {
    String shown = text;
    for (String secret : longestFirst) {
      if (shown.contains(secret)) {
        shown =
            secret.length() < UNMISTAKABLE
                ? shown.replaceAll("(?<!\\w)" + Pattern.quote(secret) + "(?!\\w)", "***")
                : shown.replace(secret, "***");
      }
    }
    return shown;
  }
}
