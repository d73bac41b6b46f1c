package dev.driftless.jdbc.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftless.core.ChangeDetector;
import dev.driftless.core.Checkpoint;
import dev.driftless.core.Lease;
import dev.driftless.core.Pipeline;
import dev.driftless.core.PipelineStatus;
import dev.driftless.core.Row;
import dev.driftless.core.StateEntry;
import dev.driftless.core.StateTransaction;
import dev.driftless.core.SyncException;
import dev.driftless.core.SyncReport;
import dev.driftless.core.value.Kind;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.JdbcWriter;
import dev.driftless.jdbc.Timeouts;
import dev.driftless.testkit.Engine;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Commits in doubt, lost connections, locks and leases. */
abstract class FailureContract extends Contract {
  FailureContract(Engine engine) {
    super(engine);
  }

  private void sourceRows(int count) {
    both("CREATE TABLE #a (id int NOT NULL PRIMARY KEY)");
    source.fill("#a", count, i -> "" + i);
  }

  // W7
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void whicheverCommitFailsEveryRowArrivesOnce(boolean tookEffect) {
    source.execute("CREATE TABLE #a (id int NOT NULL PRIMARY KEY)");
    target.execute("CREATE TABLE #a (id int)");
    source.fill("#a", 8, i -> "" + i);
    AtomicInteger countdown = new AtomicInteger();
    JdbcWriter writer =
        JdbcWriter.into(
                Database.of(
                    Intercepted.pool(
                        target.pool,
                        (real, method) -> {
                          if (method.equals("commit") && countdown.decrementAndGet() == 0) {
                            if (tookEffect) {
                              real.commit();
                            } else {
                              real.rollback();
                            }
                            throw new SQLException("The connection was lost", "08006");
                          }
                        })))
            .insert()
            .pageRows(1);
    for (int commit = 1; countdown.get() <= 0; commit++) {
      target.execute("DELETE FROM #a");
      countdown.set(commit);
      SyncReport report =
          run(pipeline(load("#a").parallelism(1), writer).lease(Duration.ofSeconds(1)));
      assertThat(report.written()).as("commit %s", commit).isEqualTo(8);
      assertCopied("#a");
    }
  }

  // W8
  @Test
  void aDroppedConnectionRejectsNoRow() {
    sourceRows(30);
    AtomicInteger savepoints = new AtomicInteger();
    Database dropping =
        Database.of(
            Intercepted.pool(
                target.pool,
                (real, method) -> {
                  if (method.equals("setSavepoint") && savepoints.incrementAndGet() == 8) {
                    real.unwrap(Connection.class).close();
                    target.pool.evictConnection(real);
                  }
                }));
    assertThat(runTolerantly(load("#a"), JdbcWriter.into(dropping).pageRows(2)).rejected())
        .isZero();
    assertThat(savepoints.get()).isGreaterThan(8);
    assertCopied("#a");
  }

  // W8
  @Test
  void aLockThatIsNotGrantedFailsTheRunAndKeepsTheCheckpoint() throws SQLException {
    target.execute(
        "CREATE TABLE #a (id int NOT NULL PRIMARY KEY, n int)", "INSERT INTO #a VALUES (1, 0)");
    Row row = schema("#a", Kind.INT32, "n").row(1, 2);
    ChangeDetector once =
        run ->
            run.deliver(
                (from, sink) -> {
                  if (from == null) {
                    sink.write(row);
                    sink.commit(Checkpoint.of(1, "sent"));
                  }
                });
    Duration minute = Duration.ofMinutes(1);
    JdbcWriter impatient =
        JdbcWriter.into(
            Database.of(target.pool, new Timeouts(minute, Duration.ofSeconds(1), minute)));
    try (Connection other = target.plain.connect();
        Statement statement = other.createStatement()) {
      other.setAutoCommit(false);
      statement.execute(target.name("UPDATE #a SET n = 1"));
      assertThatThrownBy(() -> run(pipeline(once, impatient).continueOnErrors(9).retry(1, minute)))
          .isInstanceOfSatisfying(
              SyncException.class, e -> assertThat(e.report().rejected()).isZero());
      other.rollback();
    }
    run(once, impatient);
    assertThat(target.rows("#a")).containsExactly("1 2");
  }

  @Test
  void aSecondHostLeavesALivingHolderAlone() {
    sourceRows(1);
    List<SyncReport.Outcome> second = new ArrayList<>();
    run(
        pipeline(run -> second.add(run(load("#a"), writer()).outcome()), writer())
            .lease(Duration.ofSeconds(5)));
    assertThat(second).containsExactly(SyncReport.Outcome.RUNNING_ELSEWHERE);
    assertThat(target.rows("#a")).isEmpty();
    assertThat(run(run -> load("#a").open(run), writer()).written()).isEqualTo(1);
  }

  @Test
  void aHostThatOnlyWatchesSeesThatAnotherRunsIt() {
    try (Pipeline watching = pipeline(run -> {}, writer()).build()) {
      List<PipelineStatus.State> seen = new ArrayList<>(List.of(watching.status().state()));
      run(run -> seen.add(watching.status().state()), writer());
      seen.add(watching.status().state());

      assertThat(seen)
          .containsExactly(
              PipelineStatus.State.IDLE, PipelineStatus.State.STANDBY, PipelineStatus.State.IDLE);
    }
  }

  private Lease lease(Duration term) {
    return writer()
        .stateStore()
        .orElseThrow()
        .acquire(target.name("#pipeline"), term)
        .orElseThrow();
  }

  @Test
  void aHolderThatWasTakenOverCannotCommit() {
    byte[] key = {1};
    try (Lease silent = lease(Duration.ofMillis(100));
        Lease next = lease(Duration.ofMinutes(1))) {
      assertThat(silent.renew()).isFalse();
      try (StateTransaction late = silent.begin()) {
        late.put("s", List.of(new StateEntry(key, key)));
        assertThatThrownBy(late::commit).hasMessageContaining("taken over");
      }
      try (StateTransaction state = next.begin()) {
        assertThat(state.get("s", key)).isNull();
      }
    }
  }

  @Test
  void stateHoldsValuesOfManyMegabytesInKeyOrder() {
    byte[] large = new byte[(5 << 20) + 1];
    new Random(1).nextBytes(large);
    byte[] high = {-1};
    try (Lease lease = lease(Duration.ofMinutes(1))) {
      try (StateTransaction state = lease.begin()) {
        state.put(
            "s",
            List.of(
                new StateEntry(high, large),
                new StateEntry(new byte[] {1, 0}, high),
                new StateEntry(new byte[] {1}, new byte[0])));
        state.commit();
      }
      try (StateTransaction state = lease.begin()) {
        assertThat(state.scan("s", null, 9))
            .extracting(StateEntry::value)
            .containsExactly(new byte[0], high, large);
        state.put("s", List.of(new StateEntry(high, high)));
        assertThat(state.get("s", high)).isEqualTo(high);
      }
    }
  }

  @Test
  void aListenerCanPauseWhileItsUnitIsOpen() {
    sourceRows(3);
    AtomicReference<Pipeline> self = new AtomicReference<>();
    try (Pipeline pipeline =
        pipeline(load("#a"), writer()).onProgress(page -> self.get().pause()).build()) {
      self.set(pipeline);
      assertThatThrownBy(pipeline::runOnce).hasMessageContaining("paused");
    }
    assertThat(run(load("#a"), writer()).outcome()).isEqualTo(SyncReport.Outcome.PAUSED);
    assertThat(target.rows("#a")).isEmpty();
  }
}
