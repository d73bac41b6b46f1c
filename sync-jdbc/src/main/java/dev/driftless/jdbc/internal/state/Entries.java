package dev.driftless.jdbc.internal.state;

import dev.driftless.core.StateEntry;
import dev.driftless.core.StateView;
import dev.driftless.jdbc.dialect.Transaction;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads one pipeline's entries within a transaction. */
class Entries implements StateView {
  static final String IN_SPACE = " WHERE {pipeline} = ? AND {space} = ?";

  /** An entry, without its value if that has several parts. */
  private record Head(StateEntry entry, boolean whole) {}

  final StateTables tables;
  final long pipeline;
  final Transaction tx;

  Entries(StateTables tables, long pipeline, Transaction tx) {
    this.tables = tables;
    this.pipeline = pipeline;
    this.tx = tx;
  }

  @Override
  public boolean isInAnother(String space, byte[] key) {
    return !tx.strings(
            tables.sql(
                "SELECT 1 FROM {driftless_pipeline} p WHERE {pipeline} <> ? AND EXISTS (SELECT 1 FROM {driftless_state} s"
                    + " WHERE s.{pipeline} = p.{pipeline} AND {space} = ? AND {entry} = ?)"),
            pipeline,
            space,
            tables.keys().encode(key))
        .isEmpty();
  }

  @Override
  public byte @Nullable [] get(String space, byte[] key) {
    List<byte[]> parts =
        tx.query(
            tables.sql(
                "SELECT {content} FROM {driftless_state}"
                    + IN_SPACE
                    + " AND {entry} = ? ORDER BY {part}"),
            row -> content(row, 1),
            pipeline,
            space,
            tables.keys().encode(key));
    if (parts.size() <= 1) {
      return parts.isEmpty() ? null : parts.get(0);
    }
    ByteBuffer whole = ByteBuffer.allocate(parts.stream().mapToInt(part -> part.length).sum());
    parts.forEach(whole::put);
    return whole.array();
  }

  @Override
  public List<StateEntry> scan(String space, byte @Nullable [] after, int limit) {
    String sql =
        tables.sql(
            "SELECT {entry}, {parts}, CASE WHEN {parts} = 1 THEN {content} END AS whole FROM {driftless_state}"
                + IN_SPACE
                + (after == null ? " AND {entry} >= ?" : " AND {entry} > ?")
                + " AND {part} = 0 ORDER BY {pipeline}, {space}, {entry}");
    List<StateEntry> entries = new ArrayList<>();
    for (Head head :
        tx.query(
            sql + tx.dialect().firstRows(limit),
            row ->
                new Head(
                    new StateEntry(tables.keys().decode(row.getBytes(1)), content(row, 3)),
                    row.getInt(2) == 1),
            pipeline,
            space,
            tables.keys().encode(after == null ? new byte[0] : after))) {
      byte[] key = head.entry().key();
      byte[] value = head.whole() ? head.entry().value() : get(space, key);
      if (value != null) {
        entries.add(new StateEntry(key, value));
      }
    }
    return entries;
  }

  /** A database may store no bytes as NULL. */
  private static byte[] content(ResultSet row, int index) throws SQLException {
    return Objects.requireNonNullElse(row.getBytes(index), new byte[0]);
  }
}
