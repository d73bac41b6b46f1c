package dev.driftless.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.driftless.core.Cluster;
import dev.driftless.core.Pipeline;
import dev.driftless.core.PipelineBuilder;
import dev.driftless.hashing.Synchronize;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.FullLoad;
import dev.driftless.jdbc.JdbcWriter;
import dev.driftless.testkit.Engine;
import dev.driftless.testkit.TestDatabase;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RefusalTest extends Route {
  private final Cluster unused =
      new ScriptedCluster(
          1,
          task -> {
            throw new AssertionError("No task may run");
          });

  @BeforeEach
  void createTable() {
    fill(1);
  }

  @Test
  void aHostsPoolCannotTravel() {
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(source.url());
      pool.setUsername(source.user());
      pool.setPassword(source.password());
      Database borrowed = Database.of(pool);
      String advice = "Database.connect(url, user, password)";

      assertThatThrownBy(() -> FullLoad.of(borrowed.tables()).on(unused))
          .hasMessageContaining(advice);
      assertThatThrownBy(load(unused, JdbcWriter.into(borrowed))::build)
          .hasMessageContaining(advice);
      assertThatThrownBy(
              () -> Synchronize.table(borrowed.table("items")).from(from.table("items")).on(unused))
          .hasMessageContaining(advice);
    }
  }

  @Test
  void anEmbeddedDatabaseCannotTravel() {
    try (TestDatabase h2 = Engine.H2.newDatabase();
        Database embedded = connect(h2)) {
      assertThatThrownBy(load(unused, JdbcWriter.into(embedded))::build)
          .hasMessageContaining("cannot share a database of H2");
    }
  }

  @Test
  void onlyAJdbcWriterCanTravel() {
    PipelineBuilder lambda =
        Pipeline.named("x").from(FullLoad.of(from.tables()).on(unused)).toRows(row -> {});

    assertThatThrownBy(lambda::build)
        .hasMessageContaining("only a JdbcWriter can be its destination");
  }

  @Test
  void aPlainLambdaCannotTravel() {
    assertThatThrownBy(load(unused, writer()).table("items", t -> t.filter(row -> true))::build)
        .hasMessageContaining("A filter or mapping of items cannot travel")
        .hasMessageContaining("& Serializable");
  }

  @Test
  void aTwoWayRunIsRefused() {
    target.execute(ITEMS);
    Synchronize both =
        Synchronize.table(into.table("items"))
            .from(from.table("items"))
            .insert()
            .on(unused)
            .twoWay("both");

    assertThatThrownBy(both::run)
        .hasMessageContaining("two-way")
        .hasMessageContaining("Remove on(...)");
    assertThat(target.count("items")).isZero();
  }
}
