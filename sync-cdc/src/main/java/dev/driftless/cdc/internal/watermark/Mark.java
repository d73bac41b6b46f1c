package dev.driftless.cdc.internal.watermark;

import static java.util.Objects.requireNonNull;

import dev.driftless.cdc.dialect.OpenWrites;
import dev.driftless.core.Backlog;
import dev.driftless.core.Rows;
import dev.driftless.core.TableSchema;
import dev.driftless.core.value.Bytes;
import dev.driftless.core.value.Field;
import dev.driftless.core.value.Kind;
import dev.driftless.core.value.Values;
import dev.driftless.jdbc.dialect.ColumnInfo;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.dialect.Lookups;
import dev.driftless.jdbc.dialect.Sql;
import dev.driftless.jdbc.dialect.Transaction;
import dev.driftless.jdbc.internal.read.Relation;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One value that a watermark follows, and the queries that place its window. */
final class Mark {
  private final Relation relation;
  private final Dialect dialect;
  private final String sql;
  private final ColumnInfo column;
  private final @Nullable Field start;

  Mark(Transaction tx, Relation relation, String sql, @Nullable Object start) {
    this.relation = relation;
    this.dialect = tx.dialect();
    this.sql = sql;
    this.column =
        relation.info().columns().stream()
            .filter(own -> dialect.quote(own.name()).equals(sql))
            .findFirst()
            .orElseGet(
                () ->
                    dialect
                        .catalog()
                        .describe(
                            tx, "(SELECT " + sql + " AS mark FROM " + relation.filtered() + ") t")
                        .get(0));
    Kind kind = column.column().kind();
    if (!column.mapping().isOrdered() && !kind.isNumber() && kind != Kind.TEXT) {
      throw new IllegalArgumentException(
          "A watermark needs a timestamp, a number or text, but %s of %s is of kind %s"
              .formatted(sql, relation.info().name(), kind));
    }
    this.start = start == null ? null : startValue(tx, start);
  }

  private Field startValue(Transaction tx, Object given) {
    Bytes out = new Bytes(32);
    Values.writeAny(given, column.column().kind(), out);
    Field value = new Field().at(out.array(), 0).advance(column.column().kind());
    if (value.kind() != column.column().kind()) {
      throw new IllegalArgumentException(
          "The starting value "
              + given
              + " is no value of "
              + sql
              + ", which is of kind "
              + column.column().kind());
    }
    // A time has to be in the form that the table keeps it in.
    Field sample = highest(tx, query -> {}, 0);
    return sample == null || sample.kind() == value.kind() || value.kind().isNumber()
        ? value
        : Dial.of(value.kind(), sample)
            .flatMap(
                dial ->
                    Dial.of(value.kind(), value)
                        .flatMap(own -> own.reader().apply(value))
                        .map(dial.writer()))
            .orElse(value);
  }

  ColumnInfo column() {
    return column;
  }

  String sql() {
    return sql;
  }

  /** What must not change while a checkpoint stands. */
  String definition() {
    Kind kind = column.column().kind();
    return sql + " " + (kind.isNumber() ? "number" : kind);
  }

  Sql compare(Sql query, String operator, Field value) {
    return query.add(sql + " " + operator + " ").add(column.mapping(), value);
  }

  /** Adds the condition that the value is at or above a bound and the starting value. */
  void addFrom(Sql query, @Nullable Field low) {
    query.add(" AND " + sql + " IS NOT NULL");
    Stream.of(low, start)
        .filter(Objects::nonNull)
        .forEach(bound -> addAtOrAbove(query.add(" AND "), requireNonNull(bound)));
  }

  /** Adds the opposite of {@link #addFrom}. */
  void addNotFrom(Sql query, @Nullable Field low) {
    query.add(" AND (" + (column.column().nullable() ? sql + " IS NULL" : "1 = 0"));
    Stream.of(low, start)
        .filter(Objects::nonNull)
        .forEach(bound -> addAtOrAbove(query.add(" OR NOT "), requireNonNull(bound)));
    query.add(")");
  }

  /** As text, a time with a space sorts below every time of its day that has a T. */
  private void addAtOrAbove(Sql query, Field bound) {
    String text = bound.kind() == Kind.TEXT ? Values.text(bound) : "";
    query.add("(");
    if (text.matches("\\d{4}-\\d\\d-\\d\\dT\\d.*")) {
      compare(query, ">=", Values.field(text.replaceFirst("T", " "), Kind.TEXT));
      compare(query.add(" AND NOT ("), ">=", Values.field(text.substring(0, 11), Kind.TEXT));
      compare(query.add(" AND "), "<", bound).add(")");
    } else {
      compare(query, ">=", bound);
    }
    query.add(")");
  }

  /** SQLite sorts every number below every text, so such values have no order to go by. */
  private boolean mixesNumbersWith(Transaction tx, Field top) {
    Field lowest = top.kind().isNumber() ? null : first(tx, query -> {}, "", 0);
    return lowest != null && lowest.kind().isNumber();
  }

  private @Nullable Field highest(Transaction tx, Consumer<Sql> condition, long skipped) {
    return first(tx, condition, " DESC", skipped);
  }

  /** The source's own condition is left out, since rows that leave it count too. */
  private @Nullable Field first(
      Transaction tx, Consumer<Sql> condition, String direction, long skipped) {
    Sql query =
        new Sql(
            "SELECT "
                + column.mapping().select(sql)
                + " AS driftless_mark FROM "
                + relation.named()
                + " WHERE "
                + sql
                + " IS NOT NULL");
    condition.accept(query);
    query.add(" ORDER BY " + sql + direction + dialect.oneRowAfter(skipped));
    Rows found =
        Lookups.all(
            tx,
            query,
            List.of(column),
            new TableSchema("", List.of(column.column()), List.of(), false));
    return found.isEmpty() ? null : found.get(0).field(0);
  }

  /** The highest value, but for times in the future, which would blind the watermark until then. */
  @Nullable Field top(Transaction tx, Instant now) {
    Field highest = highest(tx, query -> {}, 0);
    Optional<Dial> dial = dial(highest);
    return dial.isEmpty()
        ? highest
        : highest(
            tx,
            query ->
                compare(
                    query.add(" AND "), "<=", dial.get().writer().apply(dial.get().present(now))),
            0);
  }

  /** Whether a value is a time after this one. */
  boolean isAfter(@Nullable Field value, Instant time) {
    return dial(value)
        .flatMap(dial -> dial.reader().apply(requireNonNull(value)))
        .filter(at -> at.toInstant(ZoneOffset.UTC).isAfter(time))
        .isPresent();
  }

  private Optional<Dial> dial(@Nullable Field sample) {
    return sample == null ? Optional.empty() : Dial.of(column.column().kind(), sample);
  }

  /**
   * A value that no transaction which begins from now on goes below.
   *
   * @param old the top of at least the look-back ago
   * @param low where the window starts now
   */
  @Nullable Field bound(
      Transaction tx,
      @Nullable Field top,
      @Nullable Field old,
      @Nullable Field low,
      Rule rule,
      OpenWrites writes) {
    Field least = writes.leastToCome(tx, column).orElse(null);
    if (least != null) {
      // A counter that has gone back, as after a restore, has given some values a second time.
      return low != null && Arrays.compareUnsigned(least.asBytes(), low.asBytes()) < 0
          ? null
          : least;
    }
    Dial dial = dial(top == null ? low : top).orElse(null);
    if (top == null) {
      return dial == null ? null : low;
    } else if (mixesNumbersWith(tx, top)) {
      return null;
    } else if (dial != null) {
      // The window goes back only if it has run empty, as after a restore or a clock's correction.
      Optional<LocalDateTime> reached = Optional.ofNullable(low).flatMap(dial.reader());
      return dial.reader()
          .apply(top)
          .filter(
              at ->
                  reached.isEmpty()
                      || at.isBefore(reached.get())
                      || dial.before(at, rule.lookBack()).isAfter(reached.get()))
          .map(at -> dial.before(at, rule.lookBack()))
          .map(dial.writer())
          .orElse(low);
    }
    Field below = highest(tx, query -> {}, rule.lookBackRows());
    // If no row is left in the window, the table may have been emptied and its counter reset.
    if (below == null
        || old == null
        || (low != null
            && highest(tx, query -> compare(query.add(" AND "), ">=", low), 0) == null)) {
      return null;
    }
    Field byRank =
        Objects.requireNonNullElse(
            first(tx, query -> compare(query.add(" AND "), ">", below), "", 0), below);
    return highest(
        tx, query -> compare(compare(query.add(" AND "), "<=", byRank).add(" AND "), "<=", old), 0);
  }

  /** The rows above a top, and the age of the oldest of them if it is a time. */
  Backlog backlog(Transaction tx, @Nullable Field delivered, Instant now) {
    Field top = top(tx, now);
    Consumer<Sql> waiting =
        query -> {
          addFrom(query, null);
          compare(query.add(" AND "), "<=", requireNonNull(top));
          Optional.ofNullable(delivered)
              .ifPresent(value -> compare(query.add(" AND "), ">", value));
        };
    Field oldest = top == null ? null : first(tx, waiting, "", 0);
    if (oldest == null) {
      return new Backlog(0, Optional.of(Duration.ZERO));
    }
    Sql count = new Sql("SELECT COUNT(*) FROM " + relation.filtered());
    waiting.accept(count);
    long rows =
        tx.call(
            () -> {
              try (PreparedStatement statement = count.prepare(tx.connection());
                  ResultSet row = statement.executeQuery()) {
                return row.next() ? row.getLong(1) : 0;
              }
            });
    return new Backlog(
        rows,
        dial(oldest)
            .filter(Dial::zoned)
            .flatMap(dial -> dial.reader().apply(oldest))
            .map(at -> Duration.between(at.toInstant(ZoneOffset.UTC), now))
            .map(lag -> lag.isNegative() ? Duration.ZERO : lag));
  }
}
