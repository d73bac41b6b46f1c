package dev.driftless.jdbc.values;

import static java.util.stream.Collectors.joining;

import dev.driftless.core.Reject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A source table with a column for each type and a row for each literal, so that one load tries
 * all.
 */
final class Sheet {
  private record Cell(int column, String literal, boolean ordinary) {}

  final String name;
  final List<TypeCase> types;
  private final Site source;
  private final boolean keyed;
  private final List<Cell> cells = new ArrayList<>();

  /** With {@code keyed}, the columns make up the primary key; else the id does. */
  Sheet(Site source, String name, List<TypeCase> types, boolean keyed) {
    this.source = source;
    this.name = name;
    this.types = types;
    this.keyed = keyed;
    create(source);
    for (int column = 0; column < types.size(); column++) {
      TypeCase type = types.get(column);
      for (int i = keyed && column > 0 ? 1 : 0; i < type.literals().size(); i++) {
        insert(new Cell(column, type.literals().get(i), i < type.ordinary().size()));
      }
    }
    if (!keyed && cells.size() < WritePath.ROWS) {
      source.execute(
          IntStream.range(cells.size(), WritePath.ROWS)
              .mapToObj(id -> "(" + id + ")")
              .collect(joining(", ", "INSERT INTO `" + name + "` (`id`) VALUES ", "")));
    }
  }

  /** Creates the table, without rows. */
  void create(Site site) {
    String columns =
        IntStream.range(0, types.size())
            .mapToObj(
                i ->
                    "`c"
                        + i
                        + "` "
                        + (keyed ? types.get(i).type().replace(" NULL", "") : types.get(i).type()))
            .collect(joining(", "));
    site.execute(
        "CREATE TABLE `%s` (`id` integer, %s, PRIMARY KEY (%s))"
            .formatted(name, columns, keyed ? names() : "`id`"));
  }

  private String names() {
    return IntStream.range(0, types.size()).mapToObj(i -> "`c" + i + "`").collect(joining(", "));
  }

  private void insert(Cell cell) {
    String values =
        IntStream.range(0, types.size())
            .mapToObj(
                i ->
                    i == cell.column
                        ? cell.literal
                        : keyed ? types.get(i).ordinary().get(0) : "NULL")
            .collect(joining(", "));
    source.execute(
        "INSERT INTO `%s` (`id`, %s) VALUES (%s, %s)"
            .formatted(name, names(), cells.size(), values));
    cells.add(cell);
  }

  /**
   * Says what is wrong with a copy. Within one kind of database, nothing may differ or be rejected.
   */
  List<String> faults(Site target, String table, Map<Long, Reject> rejects, boolean sameTypes) {
    List<Form> forms = types.stream().map(TypeCase::form).toList();
    Map<Long, List<@Nullable String>> copy = target.read(table, forms);
    List<String> faults = new ArrayList<>();
    source
        .read(name, forms)
        .forEach(
            (id, row) -> {
              Cell cell = id < cells.size() ? cells.get(id.intValue()) : new Cell(0, "NULL", true);
              String what = types.get(cell.column).type() + " " + cell.literal;
              List<@Nullable String> copied = copy.remove(id);
              Reject reject = rejects.get(id);
              if (reject != null) {
                if (cell.ordinary
                    || source.flavor.engine == target.flavor.engine
                    || !reject.column().equals("c" + cell.column)
                    || copied != null) {
                  faults.add(
                      what + " was rejected in '" + reject.column() + "': " + reject.reason());
                }
              } else if (copied == null) {
                faults.add(what + " was lost");
              } else {
                for (int i = 0; i < row.size(); i++) {
                  if (!same(row.get(i), copied.get(i), sameTypes ? Form.TEXT : forms.get(i))) {
                    faults.add(
                        "%s: %.80s became %.80s"
                            .formatted(types.get(i).type(), row.get(i), copied.get(i)));
                  }
                }
              }
            });
    copy.keySet().forEach(id -> faults.add("the row " + id + " is not the source's"));
    return faults;
  }

  private static boolean same(@Nullable String a, @Nullable String b, Form form) {
    return Objects.equals(a, b)
        || (a != null && b != null && form.canonical(a).equals(form.canonical(b)));
  }
}
