package dev.driftless.core;

import dev.driftless.core.internal.Stored;
import dev.driftless.core.value.Bytes;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What people have told a pipeline. Counts only rise, so a run can tell what is new to it.
 *
 * @param disables how often it has been disabled
 * @param enabledAt when it was first started or last enabled, in milliseconds; 0 before that
 * @param resends how often all was to be sent again
 * @param reloads the same for single tables, by their names as they were given
 */
record Orders(
    boolean paused,
    boolean disabled,
    long disables,
    long enabledAt,
    long resends,
    Map<String, Long> reloads) {
  static final Orders NONE = new Orders(false, false, 0, 0, 0, Map.of());

  Orders withPause(boolean pause) {
    return new Orders(pause, disabled, disables, enabledAt, resends, reloads);
  }

  Orders withDisable() {
    return new Orders(false, true, disables + 1, enabledAt, resends, reloads);
  }

  Orders withEnable(Instant now) {
    return disabled || enabledAt == 0
        ? new Orders(paused, false, disables, now.toEpochMilli(), resends, reloads)
        : this;
  }

  Orders withResend() {
    return new Orders(paused, disabled, disables, enabledAt, resends + 1, reloads);
  }

  Orders withReload(String table) {
    Map<String, Long> more = new TreeMap<>(reloads);
    more.merge(table, 1L, Long::sum);
    return new Orders(paused, disabled, disables, enabledAt, resends, more);
  }

  /** The outcome of a run that these orders forbid. */
  Optional<SyncReport.Outcome> refusal() {
    return Optional.ofNullable(
        disabled ? SyncReport.Outcome.DISABLED : paused ? SyncReport.Outcome.PAUSED : null);
  }

  long resendsOf(String table) {
    return resends + reloads.getOrDefault(table, 0L);
  }

  long allResends() {
    return resends + reloads.values().stream().mapToLong(Long::longValue).sum();
  }

  byte[] encode() {
    Bytes out = Stored.begin(64).putByte(paused ? 1 : 0).putByte(disabled ? 1 : 0);
    out.putLong(disables).putLong(enabledAt).putLong(resends).putInt(reloads.size());
    reloads.forEach((table, count) -> Stored.putString(out, table).putLong(count));
    return out.toArray();
  }

  static Orders decode(byte[] value) {
    Stored in = new Stored(value, "control record");
    Orders orders =
        new Orders(
            in.nextByte() != 0,
            in.nextByte() != 0,
            in.nextLong(),
            in.nextLong(),
            in.nextLong(),
            new TreeMap<>());
    for (int left = in.nextInt(); left > 0; left--) {
      orders.reloads.put(in.nextString(), in.nextLong());
    }
    return orders;
  }
}
