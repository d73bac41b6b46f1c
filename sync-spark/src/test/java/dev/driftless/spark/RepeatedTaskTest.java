package dev.driftless.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.driftless.core.Cluster;
import dev.driftless.core.Pipeline;
import dev.driftless.core.SyncException;
import dev.driftless.core.SyncReport;
import dev.driftless.core.internal.cluster.Tasks;
import dev.driftless.jdbc.FullLoad;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a cluster may do to tasks, at moments that Spark cannot be made to pick. */
class RepeatedTaskTest extends Route {

  @BeforeEach
  void createTables() {
    fill(500);
    target.execute("CREATE TABLE items (id int, name text)");
  }

  @Test
  void aTaskWhoseResultWasLostWritesAndCountsNothingTwice() {
    target.execute("ALTER TABLE items ADD CHECK (id % 100 <> 7)");
    Cluster twice =
        new ScriptedCluster(
            2,
            task -> {
              assertThat(task.get()).isNotEmpty();
              return task.get();
            });

    SyncReport report = run(load(twice, writer().insert()).continueOnErrors(5));

    source.execute("DELETE FROM items WHERE id % 100 = 7");
    assertSame("items");
    assertThat(report.written()).isEqualTo(495);
    assertThat(report.rejected()).isEqualTo(5);
    assertThat(report.rejects()).hasSize(5);
  }

  /** With a key, the stalled copy meets the other's rows and takes them for bad ones. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aStalledCopyNeitherCommitsNorFailsTheRunOnceAnotherHasTakenOver(
      boolean keyed, @TempDir Path folder) {
    if (keyed) {
      target.execute("ALTER TABLE items ADD PRIMARY KEY (id)");
    }
    Gate gate = new Gate(folder, keyed ? 1 : 85);
    Cluster speculating =
        new ScriptedCluster(
            1,
            task -> {
              CompletableFuture<byte[]> stalled = CompletableFuture.supplyAsync(task);
              gate.awaitTask();
              byte[] result = task.get();
              gate.open();
              assertThatThrownBy(stalled::join).hasCauseInstanceOf(Tasks.Superseded.class);
              return result;
            });

    SyncReport report =
        run(load(speculating, writer().insert()).table("items", t -> t.filter(gate)));

    assertSame("items");
    assertThat(report.written()).isEqualTo(500);
    assertThat(report.rejected()).isZero();
  }

  @Test
  void aTaskThatOutlivesItsRunCommitsNothingMore(@TempDir Path folder) {
    Gate gate = new Gate(folder, 230);
    List<CompletableFuture<byte[]>> strays = new ArrayList<>();
    Cluster losing =
        new ScriptedCluster(
            1,
            task -> {
              strays.add(CompletableFuture.supplyAsync(task));
              gate.awaitTask();
              await().until(() -> target.count("items WHERE id = 100") == 1);
              throw new SyncException("The cluster has lost sight of it");
            });

    SyncReport failed =
        failure(load(losing, writer().insert()).table("items", t -> t.filter(gate))).report();
    gate.open();

    assertThatThrownBy(strays.get(0)::join).hasCauseInstanceOf(Tasks.Superseded.class);
    assertThat(target.count("items")).isEqualTo(failed.written()).isLessThan(230);
    // The same splits can be finished without a cluster.
    SyncReport rest =
        run(
            Pipeline.named("copy")
                .from(FullLoad.of(from.tables()))
                .to(writer().insert())
                .table("items", t -> t.filter(gate)));
    assertThat(rest.written()).isEqualTo(500 - failed.written());
    assertSame("items");
  }

  @Test
  void aTaskCommitsNothingOnceAnotherHostHasTheLease(@TempDir Path folder) {
    Gate gate = new Gate(folder, 1);
    Cluster overtaken =
        new ScriptedCluster(
            1,
            task -> {
              CompletableFuture<byte[]> running = CompletableFuture.supplyAsync(task);
              gate.awaitTask();
              target.execute("UPDATE driftless_pipeline SET lease_token = lease_token + 1");
              gate.open();
              return running.join();
            });

    assertThat(failure(load(overtaken, writer()).table("items", t -> t.filter(gate))))
        .hasMessageContaining("Another host has taken over its lease");
    assertThat(target.count("items")).isZero();
  }

  @Test
  void aPassingFaultInATaskIsTriedAgainAndCountedOnce() {
    target.execute(
        "CREATE SEQUENCE tries",
        """
        CREATE FUNCTION once() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
          IF nextval('tries') = 1 THEN RAISE 'busy' USING ERRCODE = '40P01'; END IF; RETURN NEW; END $$""",
        "CREATE TRIGGER once BEFORE INSERT ON items FOR EACH ROW WHEN (NEW.id = 300) EXECUTE FUNCTION once()");

    SyncReport report = run(load(new ScriptedCluster(2, Supplier::get), writer().insert()));

    assertSame("items");
    assertThat(report.resumed()).isTrue();
    assertThat(report.written()).isEqualTo(500);
  }
}
