package dev.driftless.cdc.polling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.cdc.Probes;
import dev.driftless.cdc.Watermark;
import dev.driftless.core.Pipeline;
import dev.driftless.core.PipelineBuilder;
import dev.driftless.jdbc.Database;
import dev.driftless.testkit.Engine;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** A quiet look at a large indexed table reads little of it. */
abstract class CostContract extends Contract {
  CostContract(Engine engine) {
    super(engine);
  }

  /** About how many rows the source reads for some work on a database that it is lent. */
  abstract long rowsRead(Consumer<Database> work);

  @Test
  void quietPollsAndAMaxProbeReadABoundedNumberOfRows() {
    create(timestamp());
    for (int from = 1; from < 100_000; from += 10_000) {
      source.fill(from, from + 9_999, i -> literal(START.plusMinutes(i)) + ", 0");
    }
    source.execute(
        switch (engine) {
          case MARIADB, MYSQL -> "ANALYZE TABLE #a";
          case SQL_SERVER -> "UPDATE STATISTICS #a";
          case ORACLE -> "BEGIN DBMS_STATS.GATHER_TABLE_STATS(USER, '#a'); END;";
          default -> "ANALYZE";
        });
    for (String column : List.of("stamp", "id")) {
      Function<Database, PipelineBuilder> polling =
          database ->
              Pipeline.named(column)
                  .from(Watermark.of(database.table(source.name("#a")), column))
                  .toRows(row -> {})
                  .state(target.database.stateStore());
      try (Database own =
          Database.connect(source.plain.url(), source.plain.user(), source.plain.password())) {
        assertThat(run(polling.apply(own)).written()).isEqualTo(100_000);
      }
      long read =
          rowsRead(
              database -> {
                assertThat(run(polling.apply(database)).written()).isZero();
                Probes.max(database.table(source.name("#a")), column).test();
              });
      assertThat(read).as(column).isBetween(1L, 20_000L);
    }
  }
}
