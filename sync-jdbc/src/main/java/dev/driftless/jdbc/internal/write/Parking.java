package dev.driftless.jdbc.internal.write;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import dev.driftless.core.ColumnType;
import dev.driftless.core.Row;
import dev.driftless.core.Rows;
import dev.driftless.core.TableSchema;
import dev.driftless.core.internal.Names;
import dev.driftless.core.value.Conversions;
import dev.driftless.core.value.Kind;
import dev.driftless.core.value.Misfit;
import dev.driftless.core.value.Times;
import dev.driftless.core.value.Values;
import dev.driftless.jdbc.dialect.ColumnInfo;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.dialect.Lookups;
import dev.driftless.jdbc.dialect.Sql;
import dev.driftless.jdbc.dialect.TableInfo;
import dev.driftless.jdbc.dialect.Target;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Frees the unique values of held rows of one table, by giving each row a value that nobody wants
 * until its real write or deletion. No row is deleted for it, so children and grants stay.
 */
final class Parking {
  private static final int TOKEN_LENGTH = 12;
  private static final String TOKEN_CHARACTERS = "0123456789abcdefghijklmnopqrstuvwxyz";

  /** One way to park: a column, the kind of its values, and a value for each row. */
  private record Place(ColumnInfo column, Kind kind, Function<Row, @Nullable Object> value) {}

  private final Applier applier;
  private final Trial trial;
  private final List<Held.Queue> queues;
  private final TablePlan plan;
  private final Set<String> restored;

  Parking(Applier applier, Trial trial, List<Held.Queue> queues) {
    this.applier = applier;
    this.trial = trial;
    this.queues = queues;
    this.plan = queues.get(0).plan;
    this.restored = new HashSet<>(plan.table.columnNames());
    queues.stream()
        .filter(queue -> queue.reason != Held.Reason.DELETION)
        .forEach(queue -> restored.retainAll(queue.plan.target.schema().columnNames()));
  }

  void park() {
    for (TableInfo.Index index : plan.otherUniques()) {
      List<Place> places = places(index);
      queues.forEach(queue -> trial.forEach(queue, page -> park(queue.plan, page, places)));
    }
  }

  /** A check may refuse one place and allow the next. A row that fits none keeps its value. */
  private void park(TablePlan of, Rows page, List<Place> places) {
    Rows left = page;
    for (Place place : places) {
      Rows rows = left;
      Rows.Builder refused = new Rows.Builder(rows.schema(), 64);
      Fitter.Fitted keys = of.keyFitter.fit(of.sourceKeys(rows), (row, fault) -> {});
      Target target = of.keys.with(place.column(), ColumnType.of(place.kind()));
      try {
        Rows parked =
            Assignments.append(
                keys.rows,
                target,
                i ->
                    Assignments.field(
                        place.column(), place.value().apply(rows.get(keys.position(i)))));
        Narrowing.apply(
            applier.tx,
            parked,
            new Stride(),
            some -> applier.writer.update(target, some),
            fault -> false,
            (from, to, fault) -> refused.add(rows, keys.position(from)));
        left = refused.build();
      } catch (Misfit noRoom) {
        left = rows;
      }
    }
  }

  private List<Place> places(TableInfo.Index index) {
    List<ColumnInfo> columns =
        index.columns().stream()
            .filter(restored::contains)
            .map(plan.table::column)
            .filter(column -> column.role() == ColumnInfo.Role.PLAIN && !plan.target.isKey(column))
            .toList();
    List<Place> places = new ArrayList<>();
    for (ColumnInfo column : columns) {
      if (plan.table.foreignKeys().stream()
          .noneMatch(key -> key.columns().contains(column.name()))) {
        addFreshValues(column, places);
      }
    }
    for (ColumnInfo column : columns) {
      // A NULL that cascaded to children would not be followed by the real value.
      if (column.column().nullable()
          && applier.graph().referrers(applier.tx, plan).stream()
              .noneMatch(key -> key.parentColumns().contains(column.name()))) {
        places.add(new Place(column, column.column().kind(), row -> null));
      }
    }
    return places;
  }

  private void addFreshValues(ColumnInfo column, List<Place> places) {
    Kind kind = column.column().kind();
    int size =
        column.column().type().size() > 0 ? column.column().type().size() : Integer.MAX_VALUE;
    if (kind.isNumber() || kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.INSTANT) {
      places.add(beyond(column, 1));
      places.add(beyond(column, -1));
    } else if (kind == Kind.UUID) {
      places.add(new Place(column, kind, row -> UUID.randomUUID()));
    } else if (kind == Kind.BINARY) {
      places.add(new Place(column, kind, row -> token(Math.min(size, 64)).getBytes(US_ASCII)));
    } else if (kind == Kind.TEXT) {
      // A token before the new value keeps the form that a check may ask for, such as an address.
      Place prefixed =
          new Place(
              column,
              kind,
              row -> {
                String text = token(TOKEN_LENGTH) + newValue(row, column, Kind.TEXT).orElse("");
                return text.codePoints()
                    .limit(size)
                    .collect(
                        StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                    .toString()
                    .strip();
              });
      // A short token may be taken, so it gets several tries.
      places.addAll(Collections.nCopies(size < TOKEN_LENGTH ? 8 : 1, prefixed));
    }
  }

  private static String token(int length) {
    return ThreadLocalRandom.current()
        .ints(length, 0, TOKEN_CHARACTERS.length())
        .mapToObj(i -> TOKEN_CHARACTERS.substring(i, i + 1))
        .collect(joining());
  }

  /** Values past all that the column has or is about to get, a whole number or a day apart. */
  private Place beyond(ColumnInfo column, int direction) {
    Kind kind = column.column().kind().isNumber() ? Kind.DECIMAL : Kind.TIMESTAMP;
    BigDecimal[] next = new BigDecimal[1];
    return new Place(
        column,
        kind,
        row -> {
          next[0] =
              (next[0] == null ? extreme(column, kind, direction) : next[0])
                  .add(BigDecimal.valueOf(direction));
          return kind == Kind.DECIMAL
              ? next[0]
              : LocalDate.ofEpochDay(next[0].longValue()).atStartOfDay();
        });
  }

  private BigDecimal extreme(ColumnInfo column, Kind kind, int direction) {
    Dialect dialect = applier.tx.dialect();
    String name = "t." + dialect.quote(column.name());
    Sql query =
        Sql.select(dialect, List.of(column), plan.target.sql() + " t")
            .add(
                " WHERE "
                    + name
                    + " IS NOT NULL ORDER BY "
                    + name
                    + (direction > 0 ? " DESC" : "")
                    + dialect.firstRows(1));
    BigDecimal[] extreme = new BigDecimal[1];
    Consumer<Rows> include =
        page ->
            page.forEach(
                row ->
                    newValue(row, column, kind)
                        .flatMap(value -> ordinal(value, direction))
                        .filter(
                            value -> extreme[0] == null || value.compareTo(extreme[0]) == direction)
                        .ifPresent(value -> extreme[0] = value));
    include.accept(
        Lookups.all(
            applier.tx,
            query,
            List.of(column),
            new TableSchema("", List.of(column.column()), List.of(), false)));
    queues.forEach(queue -> queue.forEach(include));
    return extreme[0] == null ? BigDecimal.ZERO : extreme[0];
  }

  private static Optional<BigDecimal> ordinal(Object value, int direction) {
    if (value instanceof LocalDateTime at && Times.infinity(at, Kind.TIMESTAMP) == 0) {
      return Optional.of(BigDecimal.valueOf(at.toLocalDate().toEpochDay()));
    }
    return value instanceof BigDecimal number
        ? Optional.of(number.setScale(0, direction > 0 ? RoundingMode.CEILING : RoundingMode.FLOOR))
        : Optional.empty();
  }

  private static Optional<Object> newValue(Row row, ColumnInfo column, Kind as) {
    try {
      return Names.match(row.schema().columnNames(), column.name(), "column")
          .map(name -> row.field(row.schema().indexOf(name)))
          .filter(field -> !field.isNull())
          .map(field -> Conversions.convert(Values.readPresent(field), field.kind(), as, true));
    } catch (Misfit e) {
      return Optional.empty();
    }
  }
}
