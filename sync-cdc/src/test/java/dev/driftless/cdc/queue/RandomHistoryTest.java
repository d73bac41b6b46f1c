package dev.driftless.cdc.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.cdc.TriggerQueue;
import dev.driftless.core.Pipeline;
import dev.driftless.core.PipelineBuilder;
import dev.driftless.jdbc.JdbcWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Concurrent transactions, rollbacks and restarts leave the target equal to the source. */
class RandomHistoryTest {
  private static final String SEED = "20270102";
  private static final int TRANSACTIONS = 60;

  @Property(tries = 2, seed = SEED, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void convergesOnPostgreSql(@ForAll long seed) throws Exception {
    converges(Setup.POSTGRESQL, seed);
  }

  @Property(tries = 2, seed = SEED, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void convergesOnMariaDb(@ForAll long seed) throws Exception {
    converges(Setup.MARIADB, seed);
  }

  @Property(tries = 2, seed = SEED, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void convergesOnMySql(@ForAll long seed) throws Exception {
    converges(Setup.MYSQL, seed);
  }

  @Property(tries = 2, seed = SEED, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void convergesOnSqlite(@ForAll long seed) throws Exception {
    converges(Setup.SQLITE, seed);
  }

  @Property(tries = 2, seed = SEED, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void convergesOnSqliteWal(@ForAll long seed) throws Exception {
    converges(Setup.SQLITE_WAL, seed);
  }

  @Property(tries = 2, seed = SEED, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void convergesOnH2(@ForAll long seed) throws Exception {
    converges(Setup.H2, seed);
  }

  private static void converges(Setup setup, long seed) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(3);
    try (Site source = new Site(setup);
        Site target = new Site(setup)) {
      for (Site site : List.of(source, target)) {
        site.execute(
            "CREATE TABLE p (id int PRIMARY KEY, pos int NOT NULL UNIQUE)",
            "CREATE TABLE c (id int PRIMARY KEY, p int NOT NULL, v int, FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE ON UPDATE CASCADE)");
      }
      source.fill("p", 8, i -> i + ", " + i);
      source.fill("c", 16, i -> i + ", " + (i % 8 + 1) + ", 0");
      PipelineBuilder builder =
          Pipeline.named("random")
              .from(TriggerQueue.of(source.table("c"), source.table("p")))
              .to(JdbcWriter.into(target.database).pageRows(3));
      Contract.run(builder);
      // With concurrent writers, H2 itself leaves a child without its parent now and then.
      List<Future<Integer>> writers =
          IntStream.range(0, setup == Setup.H2 ? 1 : 3)
              .mapToObj(i -> threads.submit(() -> write(source, new Random(seed + i))))
              .toList();
      List<String> notices = new ArrayList<>();
      Random random = new Random(seed);
      while (!writers.stream().allMatch(Future::isDone)) {
        try (Pipeline pipeline = builder.build()) {
          notices.addAll(pipeline.runOnce().notices());
          pipeline.start();
          Thread.sleep(random.nextInt(80));
        }
      }
      for (Future<Integer> writer : writers) {
        assertThat(writer.get()).as("commits").isPositive();
      }
      notices.addAll(Contract.run(builder).notices());
      assertThat(target.rows("p")).isEqualTo(source.rows("p"));
      assertThat(target.rows("c")).isEqualTo(source.rows("c"));
      assertThat(notices).noneMatch(notice -> notice.contains("where it was left"));
    } finally {
      threads.shutdownNow();
    }
  }

  private static int write(Site source, Random random) throws Exception {
    int commits = 0;
    for (int i = 0; i < TRANSACTIONS; i++) {
      List<String> statements =
          Stream.generate(() -> change(random))
              .limit(1 + random.nextInt(3))
              .flatMap(List::stream)
              .toList();
      boolean commit = random.nextInt(5) > 0;
      try (Connection connection = source.begin()) {
        try {
          source.execute(connection, statements.toArray(String[]::new));
          Thread.sleep(i % 3);
          if (commit) {
            connection.commit();
            commits++;
          } else {
            connection.rollback();
          }
        } catch (SQLException clash) {
          // Random keys collide and deadlock, which is one more kind of rollback.
          connection.rollback();
        }
      }
      Thread.sleep(5);
    }
    return commits;
  }

  private static List<String> change(Random random) {
    int a = random.nextInt(14);
    int b = random.nextInt(14);
    int child = random.nextInt(40);

    return switch (random.nextInt(9)) {
      case 0, 1 -> List.of("INSERT INTO p VALUES (" + a + ", " + b + ")");
      case 2, 3 -> List.of("INSERT INTO c VALUES (" + child + ", " + a + ", 0)");
      case 4 -> List.of("DELETE FROM p WHERE id = " + a);
      case 5 -> List.of("UPDATE p SET id = " + b + " WHERE id = " + a);
      case 6 -> List.of("UPDATE c SET p = " + a + ", v = v + 1 WHERE id = " + child);
      case 7 -> List.of("UPDATE c SET id = " + a + " WHERE id = " + child);
      default ->
          List.of(
              "UPDATE p SET pos = " + (-1 - a) + " WHERE pos = " + a,
              "UPDATE p SET pos = " + a + " WHERE pos = " + b,
              "UPDATE p SET pos = " + b + " WHERE pos = " + (-1 - a));
    };
  }
}
