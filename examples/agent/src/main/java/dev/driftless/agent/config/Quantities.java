package dev.driftless.agent.config;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads numbers, times, sizes and addresses. */
final class Quantities {
  private static final Pattern AMOUNT = Pattern.compile("(\\d[\\d_]*)\\s*([a-zA-Z]*)");
  private static final Pattern ADDRESS = Pattern.compile("(?:(.+):)?(\\d{1,5})");

  private static final Map<String, Long> MILLIS =
      units(
          Map.of(
              "ms millisecond milliseconds", 1L,
              "s sec second seconds", 1000L,
              "m min minute minutes", 60_000L,
              "h hour hours", 3_600_000L,
              "d day days", 86_400_000L));
  private static final Map<String, Long> BYTES =
      units(Map.of(" b", 1L, "kb", 1000L, "kib", 1L << 10, "mb", 1_000_000L, "mib", 1L << 20));

  private Quantities() {}

  private static Map<String, Long> units(Map<String, Long> spellings) {
    Map<String, Long> units = new HashMap<>();
    spellings.forEach(
        (names, size) ->
            Pattern.compile(" ").splitAsStream(names).forEach(name -> units.put(name, size)));
    return Map.copyOf(units);
  }

  private static long amount(Setting setting, Map<String, Long> units, long most, String wanted) {
    Matcher parts = AMOUNT.matcher(setting.text());
    Long unit = parts.matches() ? units.get(parts.group(2).toLowerCase(Locale.ROOT)) : null;
    if (unit == null) {
      throw setting.mistake(setting.name() + " needs " + wanted);
    }
    try {
      long number = Long.parseLong(parts.group(1).replace("_", ""));
      if (number <= most / unit) {
        return number * unit;
      }
    } catch (NumberFormatException e) {
      // It has too many digits.
    }
    throw setting.mistake(setting.name() + " is too large");
  }

  static long number(Setting setting) {
    return amount(setting, Map.of("", 1L), Long.MAX_VALUE, "a whole number, such as 10000");
  }

  static int count(Setting setting) {
    return (int)
        amount(setting, Map.of("", 1L), Integer.MAX_VALUE, "a whole number, such as 10000");
  }

  static int bytes(Setting setting) {
    return (int) amount(setting, BYTES, Integer.MAX_VALUE, "a size, such as 512KiB or 4MiB");
  }

  static Duration duration(Setting setting) {
    return Duration.ofMillis(
        amount(
            setting,
            MILLIS,
            Duration.ofDays(36_500).toMillis(),
            "a whole number with a unit, such as 500ms, 30s, 5m, 2h or 1d"));
  }

  static ZoneId zone(Setting setting) {
    try {
      return ZoneId.of(setting.text());
    } catch (DateTimeException e) {
      return Spelling.match(setting.text(), ZoneId.getAvailableZoneIds())
          .map(ZoneId::of)
          .orElseThrow(() -> setting.notAmong(ZoneId.getAvailableZoneIds(), "time zone"));
    }
  }

  /** A port alone is on loopback. */
  static InetSocketAddress address(Setting setting) {
    Matcher parts = ADDRESS.matcher(setting.text());
    if (!parts.matches() || Integer.parseInt(parts.group(2)) > 0xffff) {
      throw setting.mistake(setting.name() + " needs a port or host:port, such as 0.0.0.0:8080");
    }
    int port = Integer.parseInt(parts.group(2));
    InetSocketAddress address =
        parts.group(1) == null
            ? new InetSocketAddress(InetAddress.getLoopbackAddress(), port)
            : new InetSocketAddress(parts.group(1), port);
    if (address.isUnresolved()) {
      throw setting.mistake("The host of " + setting.name() + " is not known");
    }
    return address;
  }

  static URI uri(Setting setting) {
    try {
      return new URI(setting.url());
    } catch (URISyntaxException e) {
      throw setting.mistake(setting.name() + " is no URL: " + e.getReason());
    }
  }
}
