package dev.driftless.agent.config;

import dev.driftless.cdc.ChangeTracking;
import dev.driftless.cdc.TriggerQueue;
import dev.driftless.core.ChangeDetector;
import dev.driftless.core.Pipeline;
import dev.driftless.core.PipelineBuilder;
import dev.driftless.core.Probe;
import dev.driftless.core.Schedule;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.FullLoad;
import dev.driftless.jdbc.Table;
import dev.driftless.transport.Spool;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Turns a pipeline of the file into one of the library for each detector. Their names are their
 * durable identities, so each depends on nothing but its own strategy and table.
 */
final class PipelineReader {
  private final Section section;
  private final Databases databases;
  private final String group;
  private final Setting from;
  private final Optional<Databases.Login> source;
  private final Destination destination;
  private final Steps<PipelineBuilder> settings;

  private record Timing(Optional<Schedule> schedule, Optional<Supplier<Probe>> probe) {
    boolean isEmpty() {
      return schedule.isEmpty() && probe.isEmpty();
    }
  }

  PipelineReader(Setting entry, Databases databases) {
    this.databases = databases;
    section = entry.section(Form.PIPELINE);
    group = entry.name();
    if (group.contains("/")) {
      throw entry.mistake("A pipeline's name cannot have a slash");
    }
    from = section.require("from").section(Form.SOURCE, "database").oneOf("database", "spool");
    source = Optional.of(from).filter(kind -> kind.name().equals("database")).map(databases::named);
    destination = Destination.of(section, databases);
    settings =
        new Steps<PipelineBuilder>(section)
            .with("continueOnErrors", Quantities::number, PipelineBuilder::continueOnErrors)
            .when("keepDeleted", PipelineBuilder::keepDeleted);
  }

  List<PipelinePlan> plans() {
    if (source.isEmpty()) {
      Spool spool = Spool.in(from.path());
      return List.of(
          plan(group, "spool", List.of(), timing(section), true, builder -> builder.from(spool)));
    }
    Strategy usual =
        section.get("strategy").map(s -> s.choice(Strategy.class)).orElse(Strategy.TRIGGER_QUEUE);
    boolean all = section.flag("allTables");
    if (all && usual.isForOneTable()) {
      throw section.at.mistake("With " + Spelling.of(usual) + ", list the tables, not allTables");
    }
    List<TablePlan> tables = tables(usual, all);
    Map<String, List<TablePlan>> parts = new LinkedHashMap<>();
    if (all) {
      parts.put(nameOf(usual, ""), new ArrayList<>());
    }
    for (TablePlan table : tables) {
      List<TablePlan> part =
          parts.computeIfAbsent(nameOf(table.strategy, table.name()), name -> new ArrayList<>());
      if (!part.isEmpty()
          && (table.strategy.isForOneTable() || part.get(0).strategy != table.strategy)) {
        throw table.section.at.mistake(table.name() + " needs a pipeline of its own");
      }
      part.add(table);
    }
    if (parts.size() > 1 && destination.isSpool()) {
      throw section.at.mistake(
          "A spool takes one pipeline, and these tables make " + String.join(", ", parts.keySet()));
    }
    List<PipelinePlan> plans = new ArrayList<>();
    parts.forEach(
        (name, own) -> {
          Strategy strategy = own.isEmpty() ? usual : own.get(0).strategy;
          plans.add(
              part(name, strategy, own, Optional.of(tables).filter(t -> all && strategy == usual)));
        });
    return plans;
  }

  /** The tables may be a mapping, or a list of names and mappings. */
  private List<TablePlan> tables(Strategy usual, boolean all) {
    List<Setting> entries = new ArrayList<>();
    for (Setting item : section.get("tables").map(Setting::items).orElse(List.of())) {
      entries.addAll(item.isScalar() ? List.of(item.asKey()) : item.entries());
    }
    if (entries.isEmpty() && !all) {
      throw section.at.mistake(group + " needs tables, or allTables: true");
    }
    Set<String> seen = new HashSet<>();
    for (Setting entry : entries) {
      if (!seen.add(entry.name())) {
        throw entry.mistake(entry.name() + " is there twice");
      }
    }
    return entries.stream().map(entry -> new TablePlan(entry, usual)).toList();
  }

  private String nameOf(Strategy strategy, String table) {
    return strategy == Strategy.TRIGGER_QUEUE
        ? group
        : group
            + "/"
            + (strategy.isForOneTable() ? table.toLowerCase(Locale.ROOT) : Spelling.of(strategy));
  }

  private Timing timing(Section of) {
    return new Timing(
        Schedules.of(of), of.get("probe").map(probe -> new ProbePlan(probe, databases, source)));
  }

  /**
   * Plans the tables of one detector.
   *
   * @param allBut if present, it also takes each table of the source that is not among these
   */
  private PipelinePlan part(
      String name, Strategy strategy, List<TablePlan> own, Optional<List<TablePlan>> allBut) {
    Timing timing =
        Optional.of(strategy)
            .filter(Strategy::isForOneTable)
            .map(single -> timing(own.get(0).section))
            .filter(ofTable -> !ofTable.isEmpty())
            .orElseGet(() -> timing(section));
    List<String> names = new ArrayList<>(own.stream().map(TablePlan::name).toList());
    allBut.ifPresent(listed -> names.add("*"));
    return plan(
        name,
        Spelling.of(strategy),
        names,
        timing,
        strategy == Strategy.TRIGGER_QUEUE || strategy == Strategy.CHANGE_TRACKING,
        builder -> {
          Database database = source.orElseThrow().get();
          List<Table> tables = new ArrayList<>();
          for (TablePlan plan : own) {
            Table table = plan.table(database);
            plan.addRules(builder, table);
            tables.add(table);
          }
          allBut.ifPresent(listed -> tables.addAll(unlisted(database, listed)));
          builder.from(detector(strategy, own, database, tables));
        });
  }

  private static List<Table> unlisted(Database database, List<TablePlan> listed) {
    List<String> names = listed.stream().map(plan -> plan.table(database).name()).toList();
    // A query may spell its table's name in another case, and takes that table's place too.
    List<Table> all = database.tables();
    Set<String> exact = new HashSet<>(all.stream().map(Table::name).toList());
    return all.stream()
        .filter(
            table ->
                names.stream()
                    .noneMatch(
                        name ->
                            exact.contains(name)
                                ? name.equals(table.name())
                                : name.equalsIgnoreCase(table.name())))
        .toList();
  }

  private static ChangeDetector detector(
      Strategy strategy, List<TablePlan> own, Database database, List<Table> tables) {
    return switch (strategy) {
      case TRIGGER_QUEUE -> TriggerQueue.of(tables);
      case CHANGE_TRACKING -> ChangeTracking.of(tables);
      case FULL_LOAD -> FullLoad.of(tables);
      case REPLACE -> FullLoad.of(tables).replacing();
      case WATERMARK, ROW_HASHES -> own.get(0).detector(database, tables.get(0));
    };
  }

  private PipelinePlan plan(
      String name,
      String strategy,
      List<String> tables,
      Timing timing,
      boolean follows,
      Consumer<PipelineBuilder> attachSource) {
    section.at.blame(() -> Pipeline.named(name));
    Supplier<Pipeline> build =
        () -> {
          PipelineBuilder builder = settings.applyTo(Pipeline.named(name));
          attachSource.accept(builder);
          destination.attach().accept(builder);
          timing.schedule().ifPresent(builder::schedule);
          timing.probe().ifPresent(probe -> builder.when(probe.get()));
          return builder.build();
        };
    return new PipelinePlan(
        name,
        group,
        strategy,
        source.map(login -> login.name).orElseGet(() -> "the spool " + from.text()),
        destination.label(),
        List.copyOf(tables),
        follows || !timing.isEmpty()
            ? Optional.empty()
            : Optional.of(
                section.at.mistake(
                    name + " needs every, cron or probe to keep running. Or use run --once")),
        timing.probe(),
        () -> section.at.blame(build));
  }
}
