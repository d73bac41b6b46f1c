package dev.driftless.jdbc.values;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.core.Reject;
import dev.driftless.jdbc.JdbcWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Existing columns that are narrower than the source's, or of another type: the {@code .fits}
 * tables.
 */
class NarrowTargetTest {
  private static final Sites SITES = new Sites();

  @AfterAll
  static void close() throws SQLException {
    SITES.close();
  }

  @ParameterizedTest
  @EnumSource
  void rejectsWhatTheServerWouldAlter(Flavor to) {
    assertThat(faults(to, false)).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void dropsOnlyDigitsAndTrailingSpacesWhenRoundingIsAllowed(Flavor to) {
    assertThat(faults(to, true)).isEmpty();
  }

  private static List<String> faults(Flavor to, boolean rounding) {
    List<List<String>> cases = to.table(".fits");
    Site source = SITES.source(Flavor.POSTGRESQL);
    Site target = SITES.target(to);
    String name = SITES.newTableName();
    new Sheet(
        source,
        name,
        cases.stream()
            .map(
                line ->
                    new TypeCase(line.get(0), Form.TEXT, false, List.of(line.get(1)), List.of()))
            .toList(),
        false);
    StringJoiner columns = new StringJoiner(", ");
    for (int i = 0; i < cases.size(); i++) {
      columns.add("`c" + i + "` " + cases.get(i).get(2));
    }
    target.execute("CREATE TABLE `" + name + "` (`id` integer PRIMARY KEY, " + columns + ")");

    List<String> faults = new ArrayList<>();
    for (WritePath path : WritePath.values()) {
      JdbcWriter writer = path.prepare(target, name, cases.size());
      Map<Long, Reject> rejects =
          target.load(source.database.table(name), rounding ? writer.allowRounding() : writer);
      var rows = target.read(name, Collections.nCopies(cases.size(), Form.TEXT));
      assertThat(rows.size() + rejects.size()).isEqualTo(WritePath.ROWS);
      for (int i = 0; i < cases.size(); i++) {
        List<String> line = cases.get(i);
        String expected = line.get(rounding ? line.size() - 1 : 3).replaceAll("^\"|\"$", "");
        Reject reject = rejects.get((long) i);
        var row = rows.get((long) i);
        String actual =
            reject == null
                ? (row == null ? "lost" : row.get(i))
                : reject.column().equals("c" + i)
                    ? "rejected"
                    : "rejected without its column: " + reject.reason();
        if (!expected.equals(actual)) {
          faults.add(
              path
                  + " "
                  + line
                  + " gave "
                  + actual
                  + (reject == null ? "" : " (" + reject.reason() + ")"));
        }
      }
    }
    return faults;
  }
}
