package dev.driftless.cdc.internal.queue;

import dev.driftless.core.internal.Stored;
import dev.driftless.core.value.Bytes;
import dev.driftless.jdbc.dialect.TableName;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a pipeline remembers of one followed table.
 *
 * @param fingerprint of its triggers, columns and rules when it was last known to be in step
 * @param pieces its {@linkplain Capture#pieces pieces} at that time
 * @param loaded whether its first load is done
 * @param resends the {@linkplain Run#resends count} that its last load was for
 */
record TableState(String fingerprint, Set<String> pieces, boolean loaded, long resends) {

  TableState loadedFor(long count) {
    return new TableState(fingerprint, pieces, true, count);
  }

  TableState inStepWith(String print, Set<String> now) {
    return new TableState(print, now, loaded, resends);
  }

  static byte[] encode(Map<TableName, TableState> tables) {
    Bytes out = Stored.begin(256).putInt(tables.size());
    tables.forEach(
        (table, state) -> {
          Stream.of(table.schema(), table.name(), state.fingerprint)
              .forEach(text -> Stored.putString(out, text));
          Stored.putStrings(out, state.pieces).putByte(state.loaded ? 1 : 0).putLong(state.resends);
        });
    return out.toArray();
  }

  static Map<TableName, TableState> decode(byte[] value) {
    Stored in = new Stored(value, "trigger queue state");
    Map<TableName, TableState> tables = new HashMap<>();
    for (int left = in.nextInt(); left > 0; left--) {
      tables.put(
          new TableName(in.nextString(), in.nextString()),
          new TableState(in.nextString(), in.nextStrings(), in.nextByte() != 0, in.nextLong()));
    }
    return tables;
  }
}
