package dev.driftless.transport.internal.push;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.driftless.core.BatchWriter;
import dev.driftless.core.Lease;
import dev.driftless.core.PassingFault;
import dev.driftless.core.StateEntry;
import dev.driftless.core.StateStore;
import dev.driftless.core.StateTransaction;
import dev.driftless.core.StateView;
import dev.driftless.core.TableSchema;
import dev.driftless.core.UnitResult;
import dev.driftless.core.WriterSession;
import dev.driftless.core.internal.Digests;
import dev.driftless.core.internal.Stored;
import dev.driftless.transport.wire.WireReader;
import dev.driftless.transport.wire.WireWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a receiver stores about one pipeline of one sender, in its writer's state store: the last
 * unit of each stream, and the tables that it follows. Without such a store it keeps nothing.
 * Thread-safe.
 */
final class Ledger implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Ledger.class);
  private static final String UNITS = "received";

  /** The lease only fences an earlier receiver, so it is left to run out between units. */
  private static final Duration TERM = Duration.ofSeconds(1);

  /** Names a unit by its last batch. */
  record Mark(String process, long epoch, long sequence, UnitResult result) {}

  private final @Nullable StateStore store;
  private final String name;
  private final Set<String> followed = ConcurrentHashMap.newKeySet();
  private @Nullable Lease lease;
  private long usedAt;
  private int open;

  Ledger(BatchWriter writer, String sender, String pipeline) {
    this.store = writer.stateStore().orElse(null);
    this.name =
        "received from " + HexFormat.of().formatHex(Digests.sha256(sender + "\0" + pipeline));
  }

  /** Does work with a transaction of the store, or with null if there is no store. */
  <T> T inTransaction(Function<@Nullable StateTransaction, T> work) {
    if (store == null) {
      return work.apply(null);
    }
    Lease held = borrow(store);
    boolean worked = false;
    try (StateTransaction state = held.begin()) {
      T result = work.apply(state);
      worked = true;
      return result;
    } finally {
      giveBack(worked);
    }
  }

  private synchronized Lease borrow(StateStore from) {
    // An open transaction can keep a renewal waiting, and will find out for itself.
    if (lease == null
        || (open == 0 && System.nanoTime() - usedAt > TERM.toNanos() && !lease.renew())) {
      lease =
          from.acquire(name, TERM)
              .orElseThrow(
                  () -> new PassingFault("Another receiver is applying this sender's units"));
    }
    open++;
    return lease;
  }

  private synchronized void giveBack(boolean worked) {
    open--;
    usedAt = System.nanoTime() - (worked ? 0 : TERM.toNanos());
  }

  Optional<Mark> last(String stream) {
    return store == null ? Optional.empty() : last(stream, store.view(name));
  }

  static Optional<Mark> last(String stream, StateView state) {
    return Optional.ofNullable(state.get(UNITS, Digests.sha256(stream)))
        .map(stored -> WireReader.open(stored, Integer.MAX_VALUE))
        .map(in -> new Mark(in.nextString(), in.nextLong(), in.nextLong(), Reply.nextResult(in)));
  }

  static void store(String stream, Mark mark, StateTransaction state) {
    WireWriter out =
        new WireWriter().putString(mark.process()).putLong(mark.epoch()).putLong(mark.sequence());
    state.put(
        UNITS,
        List.of(new StateEntry(Digests.sha256(stream), Reply.put(mark.result(), out).finish())));
  }

  /** Lists tables, so that no other pipeline takes their rows from this one for left-overs. */
  void follow(List<TableSchema> tables) {
    List<byte[]> missing = new ArrayList<>();
    for (TableSchema table : tables) {
      if (store != null
          && !followed.contains(table.name())
          && store.view(name).get(WriterSession.FOLLOWED_TABLES, key(table)) == null) {
        missing.add(key(table));
      }
    }
    if (!missing.isEmpty()) {
      // A request that has timed out and its retry may both be here.
      byte[] value = {Stored.VERSION};
      change(
          state ->
              missing.forEach(
                  key -> state.compareAndSet(WriterSession.FOLLOWED_TABLES, key, null, value)));
    }
    tables.forEach(table -> followed.add(table.name()));
  }

  void followNone() {
    followed.clear();
    if (store != null) {
      change(state -> state.clear(WriterSession.FOLLOWED_TABLES));
    }
  }

  private void change(Consumer<StateTransaction> change) {
    inTransaction(
        state -> {
          change.accept(requireNonNull(state));
          state.commit();
          return true;
        });
  }

  boolean isShared(TableSchema table) {
    return store != null && store.view(name).isInAnother(WriterSession.FOLLOWED_TABLES, key(table));
  }

  private static byte[] key(TableSchema table) {
    return table.name().toLowerCase(Locale.ROOT).getBytes(UTF_8);
  }

  @Override
  public synchronized void close() {
    try (Lease held = lease) {
      lease = null;
    } catch (RuntimeException e) {
      LOG.debug("A receiver leaves its lease to run out: {}", e.getMessage());
    }
  }
}
