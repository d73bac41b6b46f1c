package dev.driftless.jdbc.values;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.jdbc.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Every column type of every database, with the literals of the {@code .types} tables. */
class EveryTypeTest {
  private static final Sites SITES = new Sites();
  private static final Map<Flavor, Sheet> SHEETS = new EnumMap<>(Flavor.class);
  private static final Map<Flavor, List<Sheet>> KEYS = new EnumMap<>(Flavor.class);
  private static final int KEY_COLUMNS = 10;

  @AfterAll
  static void close() throws SQLException {
    SHEETS.clear();
    KEYS.clear();
    SITES.close();
  }

  static Stream<Arguments> pairs() {
    return Flavor.sources().stream()
        .flatMap(from -> Stream.of(Flavor.values()).map(to -> Arguments.of(from, to)));
  }

  private static Sheet sheet(Flavor from) {
    return SHEETS.computeIfAbsent(
        from,
        flavor -> new Sheet(SITES.source(from), SITES.newTableName(), TypeCase.of(from), false));
  }

  @ParameterizedTest
  @MethodSource("pairs")
  void arrivesInACreatedTableOrIsRejectedByName(Flavor from, Flavor to) {
    assertThat(faultsOnEveryPath(sheet(from), from, to)).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void arrivesInAnIdenticalTable(Flavor flavor) {
    Sheet sheet = new Sheet(SITES.source(flavor), SITES.newTableName(), TypeCase.of(flavor), false);
    sheet.create(SITES.target(flavor));
    assertThat(faultsOnEveryPath(sheet, flavor, flavor)).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB", "SQLITE"})
  void arrivesInLongRowsThatGoToMariaDbAsBytes(Flavor from) {
    Site source = SITES.source(from);
    Sheet sheet = new Sheet(source, SITES.newTableName(), TypeCase.of(from), false);
    source.execute("ALTER TABLE `" + sheet.name + "` ADD `padding` text");
    source.execute("UPDATE `" + sheet.name + "` SET `padding` = '" + "x".repeat(17_000) + "'");
    assertThat(faultsOnEveryPath(sheet, from, Flavor.MARIADB)).isEmpty();
  }

  private static List<String> faultsOnEveryPath(Sheet sheet, Flavor from, Flavor to) {
    Site target = SITES.target(to);
    Table table = SITES.source(from).database.table(sheet.name);
    List<String> faults = new ArrayList<>();
    for (WritePath path : WritePath.values()) {
      var rejects = target.load(table, path.prepare(target, sheet.name, sheet.types.size()));
      sheet
          .faults(target, sheet.name, rejects, from.engine == to.engine)
          .forEach(fault -> faults.add(path + " " + fault));
    }
    return faults;
  }

  @ParameterizedTest
  @MethodSource("dev.driftless.jdbc.values.Flavor#sources")
  void arrivesThroughAViewAndAQuery(Flavor from) {
    Sheet sheet = sheet(from);
    Site source = SITES.source(from);
    String view = SITES.newTableName();
    String select = "SELECT * FROM `" + sheet.name + "`";
    source.execute("CREATE VIEW `" + view + "` AS " + select);
    List<String> faults = new ArrayList<>();
    for (Flavor to : List.of(from, from == Flavor.H2 ? Flavor.POSTGRESQL : Flavor.H2)) {
      Site target = SITES.target(to);
      for (Table table :
          List.of(
              source.database.table(view),
              source.database.query(view + "query", source.quoted(select)))) {
        var rejects = target.load(table.identifiedBy("id"), target.writer());
        sheet
            .faults(target, table.name(), rejects, false)
            .forEach(fault -> faults.add(to + " " + table.name() + " " + fault));
      }
    }
    assertThat(faults).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("pairs")
  void findsItsRowAgainAsPartOfAKey(Flavor from, Flavor to) {
    Site target = SITES.target(to);
    List<String> faults = new ArrayList<>();
    for (Sheet sheet : KEYS.computeIfAbsent(from, EveryTypeTest::keySheets)) {
      Table table = SITES.source(from).database.table(sheet.name);
      target.load(table, target.writer());
      target.execute("UPDATE `" + sheet.name + "` SET `id` = -1 - `id`");
      var rejects = target.load(table, target.writer().pageRows(to == from ? 2 : 20));
      faults.addAll(sheet.faults(target, sheet.name, rejects, from.engine == to.engine));
    }
    assertThat(faults).isEmpty();
  }

  private static List<Sheet> keySheets(Flavor from) {
    List<TypeCase> types = TypeCase.of(from).stream().filter(TypeCase::key).toList();
    List<Sheet> sheets = new ArrayList<>();
    for (int i = 0; i < types.size(); i += KEY_COLUMNS) {
      List<TypeCase> some = types.subList(i, Math.min(types.size(), i + KEY_COLUMNS));
      sheets.add(new Sheet(SITES.source(from), SITES.newTableName(), some, true));
    }
    return sheets;
  }

  @ParameterizedTest
  @EnumSource
  void arrivesInWideTablesAndLongKeys(Flavor to) {
    Site source = SITES.source(Flavor.POSTGRESQL);
    Site target = SITES.target(to);
    for (int length : List.of(10, 63, 200, 3000)) {
      for (boolean keyed : List.of(false, true)) {
        // A key is as long as all these databases can index.
        String full = "repeat('😀', " + Math.min(length, 150) + ")";
        TypeCase type =
            new TypeCase(
                "varchar(" + length + ") DEFAULT " + full,
                Form.TEXT,
                true,
                keyed ? List.of(full, "'a'") : List.of(),
                List.of());
        Sheet sheet =
            new Sheet(
                source, SITES.newTableName(), Collections.nCopies(keyed ? 4 : 100, type), keyed);
        if (!keyed) {
          source.execute("DELETE FROM `" + sheet.name + "` WHERE `id` > 20");
        }
        var rejects = target.load(source.database.table(sheet.name), target.writer());
        assertThat(sheet.faults(target, sheet.name, rejects, true)).as(type.type()).isEmpty();
      }
    }
  }
}
