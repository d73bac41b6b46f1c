package dev.driftless.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftless.cdc.TriggerQueue;
import dev.driftless.core.ChangeDetector;
import dev.driftless.core.Pipeline;
import dev.driftless.core.PipelineBuilder;
import dev.driftless.core.Receipt;
import dev.driftless.core.Row;
import dev.driftless.core.StateStore;
import dev.driftless.core.Transport;
import dev.driftless.testkit.Engine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A sender's own state and lease, which cannot commit together with the rows. */
class SenderStateTest extends Rig {
  private final Map<Long, String> far = new TreeMap<>();

  private final Transport refusingBad =
      batch -> {
        Receipt receipt = Receipt.accepted();
        for (int i = 0; i < batch.rows().count(); i++) {
          Row row = batch.rows().get(i);
          if ("bad".equals(row.getString("name"))) {
            receipt = receipt.reject(i, "no");
          } else {
            far.compute(
                row.getLong("id"), (id, old) -> row.isDeletion() ? null : row.getString("name"));
          }
        }
        return receipt;
      };

  private static PipelineBuilder rowByRow(Site state, ChangeDetector from, Transport to) {
    StateStore store = state.writer().stateStore().orElseThrow();
    return Pipeline.named("up")
        .from(from)
        .to(to)
        .state(store)
        .pageSize(1, 1 << 20)
        .retry(2, Duration.ofMillis(1))
        .continueOnErrors(9);
  }

  /** The server would end one that stays idle for a lease's term, at every try. */
  @Test
  void noTransactionWaitsForTheFarSide() {
    Site state = site(Engine.POSTGRESQL);
    List<String> open = new ArrayList<>();
    Transport watching =
        batch -> {
          open.addAll(
              state.rows(
                  "SELECT query FROM pg_stat_activity WHERE datname = current_database()"
                      + " AND state = 'idle in transaction'"));
          return refusingBad.send(batch);
        };
    List<Row> first = List.of(ITEMS.row(1, "bad"), ITEMS.row(2, "bad"), ITEMS.row(3, "c"));
    assertThat(run(rowByRow(state, changes(first), watching)).rejected()).isEqualTo(2);
    try (Pipeline up =
        rowByRow(state, changes(ITEMS.row(1, "a"), ITEMS.row(4, "d")), watching).build()) {
      up.runOnce();
      assertThat(up.replayRejects().rejected()).isOne();
      assertThat(up.status().rejects()).hasValue(1);
    }
    assertThat(far).containsOnlyKeys(1L, 3L, 4L);
    assertThat(open).isEmpty();
  }

  @Test
  void aRowOfAFailedUnitIsKnownToHaveGoneOutAlsoAfterARejectedOne() {
    Site source = site(Engine.SQLITE, CREATE_ITEMS.replace(" CHECK (name <> 'bad')", ""));
    Site state = site(Engine.SQLITE);
    AtomicBoolean failing = new AtomicBoolean();
    Transport api =
        batch -> {
          if (failing.get() && batch.endsUnit()) {
            throw new IllegalStateException("down");
          }
          return refusingBad.send(batch);
        };
    try (Pipeline up = rowByRow(state, TriggerQueue.of(source.table("items")), api).build()) {
      up.runOnce();
      source.sql.execute(
          "INSERT INTO items VALUES (1, 'bad'), (2, 'b'), (3, 'c'), (4, 'd'), (5, 'e')");
      failing.set(true);
      assertThatThrownBy(up::runOnce).hasMessageContaining("down");
      assertThat(far).containsKey(4L);
      failing.set(false);
      up.disable();
      source.sql.execute("DELETE FROM items WHERE id <> 5");
      up.enable();
      up.runOnce();
    }
    assertThat(far).containsOnlyKeys(5L);
  }

  /** It has read a row and then frozen, until another host had sent a newer one. */
  @ParameterizedTest
  @EnumSource(names = {"PUSH", "SPOOL"})
  void aHostThatHasLostItsLeaseSendsNothingStale(Way way) {
    Site state = site(Engine.H2);
    Site target = site(Engine.H2, CREATE_ITEMS);
    Spool spool = Spool.in(folder.resolve("spool"));
    Transport to = way == Way.PUSH ? to(receiver(target.writer(), "items")) : spool;
    ChangeDetector frozen =
        run ->
            run.deliver(
                (from, sink) -> {
                  sink.write(ITEMS.row(1, "stale"));
                  state.sql.execute(
                      "UPDATE \"driftless_pipeline\" SET \"lease_token\" = \"lease_token\" + 1");
                  target.sql.execute("INSERT INTO items VALUES (1, 'newer')");
                });
    assertThatThrownBy(() -> run(rowByRow(state, frozen, to))).hasMessageContaining("its lease");
    run(applying(spool, target.writer()));
    assertThat(target.rows("SELECT name FROM items")).containsExactly("newer");
  }
}
