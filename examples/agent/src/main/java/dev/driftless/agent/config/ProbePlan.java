package dev.driftless.agent.config;

import dev.driftless.cdc.Probes;
import dev.driftless.core.Probe;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.Table;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A probe of the file. */
final class ProbePlan implements Supplier<Probe> {
  private static final String TIME = "([01]?\\d|2[0-3]):([0-5]\\d)";
  private static final Pattern WINDOW = Pattern.compile(TIME + "\\s*[-\u2013]\\s*" + TIME);

  /** What a probe looks at. */
  enum Rule {
    COUNT_AND_MAX,
    COUNT,
    MAX,
    TABLE_COUNTERS,
    CHANGE_TRACKING
  }

  private record Window(LocalTime from, LocalTime until, ZoneId zone) {}

  private final Section section;
  private final Supplier<Database> database;
  private final Function<Database, Probe> probe;
  private final Steps<Probe> timing;

  ProbePlan(Setting setting, Databases databases, Optional<Databases.Login> source) {
    section = setting.section(Form.PROBE);
    database =
        section
            .get("database")
            .map(databases::named)
            .or(() -> source)
            .orElseThrow(() -> setting.mistake("probe needs database"));
    Setting kind = section.oneOf("rule", "query");
    String text = kind.text();
    probe = kind.name().equals("query") ? on -> Probes.query(on, text) : byRule(kind);
    timing =
        new Steps<Probe>(section)
            .with("every", Quantities::duration, Probe::every)
            .with("timeout", Quantities::duration, Probe::timeout)
            .with(
                "between",
                this::window,
                (timed, window) -> timed.between(window.from(), window.until(), window.zone()));
  }

  private Function<Database, Probe> byRule(Setting rule) {
    Function<Table, Probe> over =
        switch (rule.choice(Rule.class)) {
          case COUNT_AND_MAX -> ofColumn(Probes::countAndMax);
          case MAX -> ofColumn(Probes::max);
          case COUNT -> Probes::count;
          case TABLE_COUNTERS -> Probes::tableCounters;
          case CHANGE_TRACKING -> Probes::changeTracking;
        };
    Setting table = section.require("table");
    table.text();
    return on -> over.apply(Lookup.table(on, table));
  }

  private Function<Table, Probe> ofColumn(BiFunction<Table, String, Probe> rule) {
    Setting column = section.require("column");
    String name = column.text();
    return table -> {
      Lookup.columns(table, List.of(column));
      return rule.apply(table, name);
    };
  }

  private Window window(Setting between) {
    Matcher times = WINDOW.matcher(between.text());
    if (!times.matches()) {
      throw between.mistake("between needs two times of day, such as 08:00-18:30");
    }
    return new Window(
        time(times, 1),
        time(times, 3),
        section.get("zone").map(Quantities::zone).orElse(ZoneOffset.UTC));
  }

  private static LocalTime time(Matcher times, int group) {
    return LocalTime.of(
        Integer.parseInt(times.group(group)), Integer.parseInt(times.group(group + 1)));
  }

  @Override
  public Probe get() {
    return timing.applyTo(section.at.blame(() -> probe.apply(database.get())));
  }
}
