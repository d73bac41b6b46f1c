package dev.driftless.agent.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.driftless.cdc.Watermark;
import dev.driftless.core.ChangeDetector;
import dev.driftless.core.Mask;
import dev.driftless.core.PipelineBuilder;
import dev.driftless.core.TableRules;
import dev.driftless.hashing.RowHashes;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.Table;
import java.math.BigDecimal;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** One table of a pipeline: where its rows come from, how they are found, and their rules. */
final class TablePlan {
  /** What a date can be cut to. */
  enum Unit {
    YEAR,
    MONTH,
    WEEK,
    DAY,
    HOUR,
    MINUTE,
    SECOND
  }

  final Section section;
  final Strategy strategy;
  private final Optional<Setting> hashingFile;
  private final Optional<String> query;
  private final Steps<Table> narrowing;
  private final Steps<TableRules> rules;
  private final List<Setting> columns = new ArrayList<>();
  private final Optional<BiFunction<Database, Table, ChangeDetector>> detector;

  TablePlan(Setting entry, Strategy usual) {
    section = entry.section(Form.TABLE);
    strategy = section.get("strategy").map(given -> given.choice(Strategy.class)).orElse(usual);
    hashingFile = strategy == Strategy.ROW_HASHES ? section.get("hashingFile") : Optional.empty();
    query = hashingFile.isPresent() ? Optional.empty() : section.get("query").map(Setting::text);
    narrowing = new Steps<>(section);
    if (hashingFile.isEmpty()) {
      narrowing
          .with("where", Setting::text, Table::where)
          .with("identifiedBy", this::columnNames, Table::identifiedBy);
    }
    rules =
        new Steps<TableRules>(section)
            .with("select", this::columnNames, TableRules::select)
            .with("exclude", this::columnNames, TableRules::exclude)
            .each("masks", mask -> mask(ofColumn(mask)), TableRules::mask)
            .each("renameColumns", to -> ofColumn(to).text(), TableRules::renameColumn)
            .with("renameTo", Setting::text, TableRules::renameTo);
    detector =
        strategy.isForOneTable()
            ? Optional.of(strategy == Strategy.WATERMARK ? watermark() : rowHashes())
            : Optional.empty();
  }

  String name() {
    return section.at.name();
  }

  private String[] columnNames(Setting names) {
    columns.addAll(names.items());
    return names.texts();
  }

  private Setting ofColumn(Setting entry) {
    columns.add(entry.key());
    return entry;
  }

  private static Mask mask(Setting entry) {
    if (entry.isScalar()) {
      if (!Spelling.plain(entry.text()).equals("tonull")) {
        throw entry.mistake(
            "A mask is to-null, or one of these with its value: "
                + String.join(", ", Form.MASK.keys));
      }
      return Mask.toNull();
    }
    Setting kind = entry.section(Form.MASK).oneOf("keyedHash", "roundTo", "cutTo");
    return switch (kind.name()) {
      case "keyedHash" -> kind.blame(() -> Mask.keyedHash(kind.secret().getBytes(UTF_8)));
      case "cutTo" -> Mask.cutTo(ChronoUnit.valueOf(kind.choice(Unit.class).name() + "S"));
      default -> {
        if (!kind.text().matches("\\d{1,40}(\\.\\d{1,40})?")) {
          throw kind.mistake("roundTo needs a number, such as 100 or 0.5");
        }
        yield kind.as(base -> Mask.roundTo(new BigDecimal(base)));
      }
    };
  }

  private BiFunction<Database, Table, ChangeDetector> watermark() {
    String[] rising = columnNames(section.require("watermark"));
    String[] more = Stream.of(rising).skip(1).toArray(String[]::new);
    Steps<Watermark> steps =
        new Steps<Watermark>(section)
            .with("lookBack", Quantities::duration, Watermark::lookBack)
            .with("lookBackRows", Quantities::count, Watermark::lookBackRows)
            .with("syncDeletes", Schedules::require, Watermark::syncDeletes);
    return (database, table) -> steps.applyTo(Watermark.of(table, rising[0], more));
  }

  private BiFunction<Database, Table, ChangeDetector> rowHashes() {
    if (hashingFile.isEmpty()) {
      Steps<RowHashes> steps =
          new Steps<RowHashes>(section)
              .with("attributes", this::columnNames, RowHashes::attributes);
      return (database, table) -> steps.applyTo(RowHashes.of(table));
    }
    Setting file = hashingFile.get();
    file.text();
    return (database, table) -> {
      RowHashes hashes = file.blame(() -> RowHashes.fromFile(database, file.path()));
      if (!hashes.tables().contains(table.name())) {
        throw file.mistake("The BaseEntity of this file is not " + table.name());
      }
      return hashes;
    };
  }

  Table table(Database database) {
    Table whole =
        query
            .map(sql -> section.at.blame(() -> database.query(name(), sql)))
            .orElseGet(() -> Lookup.table(database, section.at.key()));
    Lookup.columns(whole, columns);
    return narrowing.applyTo(whole);
  }

  /** For a strategy that {@linkplain Strategy#isForOneTable() is for one table}. */
  ChangeDetector detector(Database database, Table table) {
    return detector.orElseThrow().apply(database, table);
  }

  void addRules(PipelineBuilder pipeline, Table table) {
    if (!rules.isEmpty()) {
      pipeline.table(table.name(), rules::applyTo);
    }
  }
}
