package dev.driftless.jdbc.postgresql;

import static java.util.stream.Collectors.joining;

import dev.driftless.core.Rows;
import dev.driftless.core.value.Field;
import dev.driftless.core.value.Kind;
import dev.driftless.core.value.Misfit;
import dev.driftless.core.value.Values;
import dev.driftless.jdbc.dialect.ColumnInfo;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.dialect.Fault;
import dev.driftless.jdbc.dialect.RowFault;
import dev.driftless.jdbc.dialect.RowWriter;
import dev.driftless.jdbc.dialect.TableInfo;
import dev.driftless.jdbc.dialect.Target;
import dev.driftless.jdbc.dialect.Transaction;
import java.sql.PreparedStatement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Inserts by {@code COPY}. All else is one statement for a whole page, which joins the target to a
 * temporary table or, for a few rows, to arrays of text.
 */
final class PgWriter implements RowWriter {
  private static final int FEW_ROWS = 200;
  private static final int FEW_BYTES = 256 << 10;

  /** A table expression for a page, and its parameters. */
  private record Source(String sql, List<Object> parameters) {}

  private final Transaction tx;
  private final Dialect dialect;
  private final Map<List<Object>, Target> stages = new HashMap<>();

  PgWriter(Transaction tx) {
    this.tx = tx;
    this.dialect = tx.dialect();
  }

  @Override
  public void insert(Target target, Rows rows) {
    if (isCopyable(target) && !target.table().traits().contains(TableInfo.Trait.NO_BULK)) {
      refuseRounding(target, rows);
      Copy.in(tx, target, rows);
    } else {
      Source source = source(target, rows);
      tx.execute(
          "INSERT " + target.into(dialect) + " SELECT * FROM " + source.sql() + " s",
          source.parameters().toArray());
    }
  }

  @Override
  public long insertAbsent(Target target, Rows rows) {
    Source source = source(target, rows);
    return join(target, target.insertAbsent(dialect, source.sql()), source);
  }

  @Override
  public long update(Target target, Rows rows) {
    return update(target, source(target, rows));
  }

  @Override
  public long upsert(Target target, Rows rows) {
    Source source = source(target, rows);
    return update(target, source) >= rows.count() && target.isKeyUnique()
        ? 0
        : join(target, target.insertAbsent(dialect, source.sql()), source);
  }

  /** Rows that are the same to the byte are left alone, which spares bloat and triggers. */
  private long update(Target target, Source source) {
    List<String> names = target.updated().stream().map(ColumnInfo::name).toList();
    if (names.isEmpty()) {
      return 0;
    }
    String values = dialect.quote("s.", names);
    String differs =
        " AND CAST(ROW("
            + dialect.quote("t.", names)
            + ") AS record) *<> CAST(ROW("
            + values
            + ") AS record)";
    String start =
        "UPDATE "
            + target.sql()
            + " t SET ("
            + dialect.quote("", names)
            + ") = ROW("
            + values
            + ") FROM ";
    return change(target, source, start, target.match(dialect) + differs);
  }

  @Override
  public long delete(Target keys, Rows rows) {
    return change(
        keys, source(keys, rows), "DELETE FROM " + keys.sql() + " t USING ", keys.match(dialect));
  }

  /** Updates or deletes. A policy would leave a row out of either without a word. */
  private long change(Target target, Source source, String start, String condition) {
    String rest = source.sql() + " s WHERE " + condition;
    long meant =
        !target.table().traits().contains(TableInfo.Trait.ROW_POLICIES)
            ? 0
            : tx.query(
                    "SELECT count(*) FROM " + target.sql() + " t, " + rest,
                    row -> row.getLong(1),
                    source.parameters().toArray())
                .get(0);
    long changed = join(target, start + rest, source);
    if (changed < meant) {
      throw new RowFault(
          Fault.of(
              Fault.Cause.VALUE,
              "42501",
              "a row-level security policy keeps the row from being changed"));
    }
    return changed;
  }

  /**
   * Runs a join by looking each key up. Left to itself, the planner would often read the whole
   * target for every page, since statistics know nothing of a table that is being filled.
   */
  private long join(Target target, String sql, Source source) {
    String choice = target.isKeyIndexed() ? "off" : "DEFAULT";
    String hints =
        Stream.of("hashjoin", "mergejoin", "seqscan")
            .map(method -> "SET LOCAL enable_" + method + " TO " + choice + "; ")
            .collect(joining());
    String plain = hints.replace(" TO off", " TO DEFAULT");
    return tx.call(
        () -> {
          try (PreparedStatement statement =
              tx.connection().prepareStatement(hints + sql + "; " + plain)) {
            for (int i = 0; i < source.parameters().size(); i++) {
              statement.setObject(i + 1, source.parameters().get(i));
            }
            statement.execute();
            for (int hint = 0; hint < 3; hint++) {
              statement.getMoreResults();
            }
            return statement.getLargeUpdateCount();
          }
        });
  }

  private static boolean isCopyable(Target target) {
    return target.columns().stream().noneMatch(column -> PgType.of(column).isMoney());
  }

  private Source source(Target target, Rows rows) {
    refuseRounding(target, rows);
    boolean few = rows.count() <= FEW_ROWS && rows.byteCount() <= FEW_BYTES;
    if (few || !isCopyable(target) || target.table().traits().contains(TableInfo.Trait.NO_STAGE)) {
      return arrays(target, rows);
    }
    Target stage =
        stages.computeIfAbsent(
            List.of(target.sql(), target.schema()),
            key -> target.in("pg_temp." + tx.temporaryName()));
    // A rollback to a savepoint may have taken the table away.
    tx.execute(PgDdl.create(tx, target, stage) + "; TRUNCATE " + stage.sql());
    Copy.in(tx, stage, rows);
    return new Source(stage.sql(), List.of());
  }

  private Source arrays(Target target, Rows rows) {
    StringJoiner select = new StringJoiner(", ");
    StringJoiner arrays = new StringJoiner(", ");
    List<Object> parameters = new ArrayList<>(texts(target, rows));
    for (ColumnInfo column : target.columns()) {
      String name = dialect.quote(column.name());
      select.add(PgType.of(column).cast(name) + " AS " + name);
      arrays.add("CAST(? AS text[])");
    }
    return new Source(
        "(SELECT %s FROM unnest(%s) u(%s))"
            .formatted(select, arrays, dialect.quote("", target.schema().columnNames())),
        parameters);
  }

  private static List<@Nullable String[]> texts(Target target, Rows rows) {
    Kind[] kinds = rows.schema().kinds();
    @Nullable String[][] texts = new String[kinds.length][rows.count()];
    Field field = new Field();
    for (int row = 0; row < rows.count(); row++) {
      rows.open(row, field);
      for (int i = 0; i < kinds.length; i++) {
        try {
          texts[i][row] = field.advance(kinds[i]).isNull() ? null : Values.text(field);
        } catch (Misfit e) {
          throw new RowFault(Fault.of(e, target.columns().get(i).name()));
        }
      }
    }
    return Arrays.asList(texts);
  }

  /**
   * Asks the server whether a type such as {@code numeric(5,2)[]} would round any of the values.
   */
  private void refuseRounding(Target target, Rows rows) {
    for (int i = 0; i < target.columns().size(); i++) {
      PgType type = PgType.of(target.columns().get(i));
      if (!type.mayAlterUnseen(target.schema().columns().get(i).type())) {
        continue;
      }
      Target one = target.select(new int[] {i});
      List<Integer> rounded;
      try {
        rounded =
            tx.query(
                "SELECT n - 1 FROM unnest(CAST(? AS text[])) WITH ORDINALITY u(v, n) WHERE "
                    + type.alters("v")
                    + " LIMIT 1",
                row -> row.getInt(1),
                (Object) texts(one, rows.project(one.schema(), new int[] {i})).get(0));
      } catch (RowFault e) {
        Fault unparsed = e.fault();
        throw new RowFault(
            new Fault(
                unparsed.cause(),
                unparsed.sqlState(),
                unparsed.text(),
                one.columns().get(0).name(),
                -1));
      }
      if (!rounded.isEmpty()) {
        throw new RowFault(
            new Fault(
                Fault.Cause.VALUE,
                Misfit.OUT_OF_RANGE,
                "the column's type " + type.declared() + " would round, cut or rewrite the value",
                one.columns().get(0).name(),
                rounded.get(0)));
      }
    }
  }
}
