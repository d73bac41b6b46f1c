package dev.driftless.benchmarks.child;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Applies each batch of Debezium's events in one transaction, as multi-row upserts and a delete.
 */
final class DebeziumUpsert implements AutoCloseable {
  private static final List<String> COLUMNS =
      List.of(
          "id",
          "customer_id",
          "quantity",
          "status",
          "email",
          "note",
          "amount",
          "weight",
          "paid",
          "due_on",
          "created_at",
          "updated_at");

  private final Connection target;
  private final PreparedStatement upsert;
  private final PreparedStatement delete;

  DebeziumUpsert(Endpoint to) throws SQLException {
    target =
        new Endpoint(to.url() + "?reWriteBatchedInserts=true", to.user(), to.password()).connect();
    target.setAutoCommit(false);
    upsert =
        target.prepareStatement(
            "INSERT INTO orders (%s) VALUES (%s) ON CONFLICT (id) DO UPDATE SET %s"
                .formatted(
                    String.join(", ", COLUMNS),
                    String.join(", ", Collections.nCopies(COLUMNS.size(), "?")),
                    COLUMNS.stream()
                        .skip(1)
                        .map(c -> c + " = excluded." + c)
                        .collect(Collectors.joining(", "))));
    delete = target.prepareStatement("DELETE FROM orders WHERE id = ANY (?)");
  }

  void apply(List<SourceRecord> events) throws SQLException {
    // One upsert cannot change a row twice, so only each key's last event is kept.
    Map<Long, Struct> latest = new LinkedHashMap<>();
    events.forEach(
        event -> latest.put(((Struct) event.key()).getInt64("id"), (Struct) event.value()));
    List<Long> deleted = new ArrayList<>();
    for (Map.Entry<Long, Struct> event : latest.entrySet()) {
      Struct row = event.getValue().getStruct("after");
      if (row == null) {
        deleted.add(event.getKey());
      } else {
        add(row);
      }
    }
    upsert.executeBatch();
    if (!deleted.isEmpty()) {
      delete.setObject(1, deleted.stream().mapToLong(Long::longValue).toArray());
      delete.executeUpdate();
    }
    target.commit();
  }

  /** A NULL keeps its column's type, or the driver would prepare the statement again and again. */
  private void add(Struct row) throws SQLException {
    for (int i = 1; i <= COLUMNS.size(); i++) {
      String column = COLUMNS.get(i - 1);
      Object value = row.get(column);
      switch (column) {
        case "due_on" ->
            upsert.setObject(
                i, value == null ? null : LocalDate.ofEpochDay((Integer) value), Types.DATE);
        case "created_at", "updated_at" ->
            upsert.setObject(
                i,
                value == null
                    ? null
                    : LocalDate.EPOCH.atStartOfDay().plus((Long) value, ChronoUnit.MICROS),
                Types.TIMESTAMP);
        case "weight" -> upsert.setObject(i, value, Types.DOUBLE);
        case "status", "note" -> upsert.setString(i, (String) value);
        default -> upsert.setObject(i, value);
      }
    }
    upsert.addBatch();
  }

  @Override
  public void close() throws SQLException {
    target.close();
  }
}
