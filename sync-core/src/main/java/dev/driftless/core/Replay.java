package dev.driftless.core;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Sends a pipeline's stored rejects again, as one unit. Those that fail again are stored again. */
final class Replay {
  private Replay() {}

  static void run(Attempt attempt) {
    Map<TableSchema, List<byte[]>> keys = new LinkedHashMap<>();
    RejectLog.forEach(
        attempt.state(),
        (key, reject) -> {
          if (reject.replayable()) {
            keys.computeIfAbsent(reject.row().schema(), schema -> new ArrayList<>()).add(key);
          }
        });
    if (keys.isEmpty()) {
      return;
    }
    attempt.prepare(List.copyOf(keys.keySet()), Purpose.REPLAY);
    try (OpenUnit unit = new OpenUnit(attempt, attempt.position(".engine", "replay"))) {
      keys.forEach(
          (schema, ofSchema) -> {
            Pager pager =
                new Pager(schema, attempt.pageSize(), page -> unit.write(page, Purpose.REPLAY));
            for (byte[] key : ofSchema) {
              pager.page().add(RejectLog.take(key, unit.state()).orElseThrow().row());
              pager.rowAdded();
            }
            pager.flush();
          });
      unit.commit();
    }
  }
}
