package dev.driftless.agent.config;

import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in environment variables while a file is read, and notes which it depends on. */
public final class Variables {
  private static final Pattern VARIABLE =
      Pattern.compile("\\$\\$\\{|\\$\\{(?:(\\w+)(?::-([^}]*))?})?");

  private final Map<String, String> environment;
  private final Set<String> required = new HashSet<>();
  private final Set<String> defaulted = new HashSet<>();

  Variables(Map<String, String> environment) {
    this.environment = environment;
  }

  String fillIn(String text, Setting at) {
    return VARIABLE.matcher(text).replaceAll(found -> Matcher.quoteReplacement(valueOf(found, at)));
  }

  private String valueOf(MatchResult variable, Setting at) {
    if (variable.group().equals("$${")) {
      return "${";
    }
    String name = variable.group(1);
    if (name == null) {
      throw at.mistake("Write a variable as ${NAME} or ${NAME:-default}, and a plain ${ as $${");
    }
    String value = environment.get(name);
    String fallback = variable.group(2);
    (fallback == null ? required : defaulted).add(name);
    if (fallback != null && (value == null || value.isEmpty())) {
      return fallback;
    }
    if (value == null) {
      throw at.mistake(
          "The environment variable "
              + name
              + " is not set"
              + Spelling.nearest(name, environment.keySet())
                  .map(near -> ". Did you mean " + near + "?")
                  .orElse(""));
    }
    return value;
  }

  /**
   * Whether the file could mean something else in another environment, such as another tenant's
   * databases. Where a variable without a default is not set, it means nothing.
   */
  public boolean differIn(Map<String, String> other) {
    Set<String> telling = new HashSet<>(required);
    telling.retainAll(other.keySet());
    telling.addAll(defaulted);
    return telling.stream()
        .anyMatch(name -> !Objects.equals(other.get(name), environment.get(name)));
  }
}
