package dev.driftless.jdbc.mysql;

import static java.util.stream.Collectors.joining;

import dev.driftless.core.PageSize;
import dev.driftless.core.Rows;
import dev.driftless.core.SyncException;
import dev.driftless.jdbc.dialect.Binds;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.dialect.Fault;
import dev.driftless.jdbc.dialect.RowFault;
import dev.driftless.jdbc.dialect.StatementWriter;
import dev.driftless.jdbc.dialect.TableInfo;
import dev.driftless.jdbc.dialect.Target;
import dev.driftless.jdbc.dialect.Transaction;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Inserts by {@code LOAD DATA} where that is allowed, else by statements of many rows. All else is
 * one join of the target with a temporary table or, for a few rows, a statement for each.
 */
final class MySqlWriter extends StatementWriter {
  private static final int FEW_ROWS = 16;
  private static final int LONG_ROW_BYTES = 16 << 10;
  private static final int MAX_PARAMETERS = 65_535;
  private static final int STATEMENT_BYTES = 1 << 20;
  private static final Set<Integer> NO_RIGHT = Set.of(1044, 1142);

  private final Transaction tx;
  private final Dialect dialect;
  private final LoadData loadData;
  private final Optional<BinaryProtocol> binary;
  private final long maxPacket;
  private final Map<String, Target> stages = new HashMap<>();
  private boolean mayStage = true;

  MySqlWriter(Transaction tx, LoadData loadData, Optional<BinaryProtocol> binary, long maxPacket) {
    super(tx);
    this.tx = tx;
    this.dialect = tx.dialect();
    this.loadData = loadData;
    this.binary = binary;
    this.maxPacket = maxPacket;
  }

  /** Whether plain statements are quicker. Only they give a bad row's true error, too. */
  private boolean areFew(Rows rows) {
    return rows.count() <= FEW_ROWS && fitsPacket(rows.byteCount(), rows);
  }

  /** Whether the rows are so long that escaping and parsing them would take most of the time. */
  private boolean goAsBytes(Rows rows) {
    return binary.isPresent() && rows.byteCount() >= (long) rows.count() * LONG_ROW_BYTES;
  }

  /** Escaping can double a value, and a number's text is longer than its field. */
  private boolean fitsPacket(long bytes, Rows rows) {
    return 2 * bytes + 400L * rows.schema().columns().size() < maxPacket;
  }

  /** The server would drop the connection. */
  private void refuseOversized(Rows rows) {
    for (int row = 0; row < rows.count(); row++) {
      if (!fitsPacket(rows.size(row), rows)) {
        throw new RowFault(
            new Fault(
                Fault.Cause.VALUE,
                "54000",
                "the row may not fit in the server's max_allowed_packet. Raise that, or allow LOAD DATA LOCAL",
                "",
                row));
      }
    }
  }

  @Override
  public void insert(Target target, Rows rows) {
    if (areFew(rows)
        || (goAsBytes(rows)
            && IntStream.range(0, rows.count()).allMatch(row -> fitsPacket(rows.size(row), rows)))
        || target.table().traits().contains(TableInfo.Trait.NO_BULK)
        || !loadData.insert(tx, target, rows)) {
      refuseOversized(rows);
      int most = Math.min(1000, MAX_PARAMETERS / target.columns().size());
      new PageSize(most, (int) Math.min(STATEMENT_BYTES, maxPacket / 16))
          .cut(rows, some -> insertTogether(target, some));
    }
  }

  private void insertTogether(Target target, Rows rows) {
    Binds binds = new Binds(target);
    String values = String.join(", ", Collections.nCopies(rows.count(), "(" + binds.all() + ")"));
    String sql = "INSERT " + target.into(dialect) + " VALUES " + values;
    tx.run(
        () -> {
          try (PreparedStatement insert =
              goAsBytes(rows)
                  ? binary.orElseThrow().prepare(tx.connection(), sql)
                  : tx.connection().prepareStatement(sql)) {
            for (int row = 0; row < rows.count(); row++) {
              binds.bind(insert, row * target.columns().size(), rows, row);
            }
            insert.executeUpdate();
          }
        });
  }

  @Override
  public long insertAbsent(Target target, Rows rows) {
    String stage = stage(target, rows);
    return stage == null
        ? super.insertAbsent(target, rows)
        : tx.execute(target.insertAbsent(dialect, stage));
  }

  @Override
  public long update(Target target, Rows rows) {
    String stage = stage(target, rows);
    return stage == null ? super.update(target, rows) : update(target, stage);
  }

  private long update(Target target, String stage) {
    String set =
        target.updated().stream()
            .map(
                column ->
                    "t." + dialect.quote(column.name()) + " = s." + dialect.quote(column.name()))
            .collect(joining(", "));
    return set.isEmpty() ? 0 : tx.execute("UPDATE " + join(target, stage) + " SET " + set);
  }

  @Override
  public long upsert(Target target, Rows rows) {
    String stage = stage(target, rows);
    if (stage == null) {
      return super.upsert(target, rows);
    }
    return update(target, stage) >= rows.count() && target.isKeyUnique()
        ? 0
        : tx.execute(target.insertAbsent(dialect, stage));
  }

  @Override
  public long delete(Target keys, Rows rows) {
    String stage = stage(keys, rows);
    return stage == null
        ? super.delete(keys, rows)
        : tx.execute("DELETE t FROM " + join(keys, stage));
  }

  /**
   * MariaDB's driver would send a batch by a bulk protocol that takes only the plainest statements.
   */
  @Override
  protected int[] execute(PreparedStatement statement, Binds binds, Rows rows) throws SQLException {
    int[] counts = new int[rows.count()];
    for (int row = 0; row < counts.length; row++) {
      binds.bind(statement, 0, rows, row);
      counts[row] = statement.executeUpdate();
    }
    return counts;
  }

  @Override
  protected String deleteFrom(Target target) {
    return "DELETE t FROM " + target.sql() + " t";
  }

  private String join(Target target, String stage) {
    return stage
        + (target.isKeyIndexed() ? " s STRAIGHT_JOIN " : " s JOIN ")
        + target.sql()
        + " t ON "
        + target.match(dialect);
  }

  /** A temporary table that holds the rows, or null if they are to go one by one. */
  private @Nullable String stage(Target target, Rows rows) {
    if (!areFew(rows) && mayStage) {
      Target stage =
          target.in(
              stages.computeIfAbsent(target.sql(), table -> MySqlDdl.temporary(tx, target)).sql());
      if (recreate(target, stage)) {
        insert(stage, rows);
        return stage.sql();
      }
    }
    refuseOversized(rows);
    return null;
  }

  /** TRUNCATE would commit. */
  private boolean recreate(Target target, Target stage) {
    try {
      MySqlDdl.drop(tx, stage);
      tx.execute(MySqlDdl.create(tx, target, stage, ""));
    } catch (SyncException e) {
      if (!(e.getCause() instanceof SQLException cause)
          || !NO_RIGHT.contains(cause.getErrorCode())) {
        throw e;
      }
      mayStage = false;
    }
    return mayStage;
  }
}
