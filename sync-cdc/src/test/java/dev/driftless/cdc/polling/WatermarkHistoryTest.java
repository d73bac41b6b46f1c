package dev.driftless.cdc.polling;

import dev.driftless.core.Pipeline;
import dev.driftless.testkit.Engine;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Random interleaved transactions, each write an hour after the last, so no look-back helps. */
class WatermarkHistoryTest {

  @Property(tries = 3, seed = "7", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void theTargetEndsEqualOnPostgreSql(@ForAll long seed) throws SQLException {
    new History(Engine.POSTGRESQL).play(new Random(seed));
  }

  @Property(tries = 3, seed = "7", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void theTargetEndsEqualOnMariaDb(@ForAll long seed) throws SQLException {
    new History(Engine.MARIADB).play(new Random(seed));
  }

  @Property(tries = 3, seed = "7", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void theTargetEndsEqualOnMySql(@ForAll long seed) throws SQLException {
    new History(Engine.MYSQL).play(new Random(seed));
  }

  @Property(tries = 3, seed = "7", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void theTargetEndsEqualOnSqlite(@ForAll long seed) throws SQLException {
    new History(Engine.SQLITE).play(new Random(seed));
  }

  @Property(tries = 3, seed = "7", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void theTargetEndsEqualOnH2(@ForAll long seed) throws SQLException {
    new History(Engine.H2).play(new Random(seed));
  }

  private static final class History extends Contract {
    private final List<Connection> writers = new ArrayList<>();

    History(Engine engine) {
      super(engine);
    }

    void play(Random random) throws SQLException {
      try {
        createHourly(12);
        run(watermark());
        while (writers.size() < (engine == Engine.SQLITE ? 1 : 3)) {
          Connection writer = source.begin();
          writers.add(writer);
          writer.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        }
        for (int life = 0; life < 4; life++) {
          try (Pipeline pipeline = pipeline(watermark()).pageSize(3, 1 << 20).build()) {
            for (int step = 0; step < 25; step++) {
              act(random, 100 + life * 25 + step, pipeline);
            }
          }
        }
        for (Connection writer : writers) {
          writer.commit();
        }
        run(watermark().syncDeletes(ALWAYS));
        assertCopied();
        assertSends(0, watermark());
      } finally {
        for (Connection writer : writers) {
          writer.close();
        }
        dropDatabases();
      }
    }

    /** Each writer changes rows of its own, so that none waits for a lock. */
    private void act(Random random, int now, Pipeline pipeline) throws SQLException {
      int own = random.nextInt(writers.size());
      Connection writer = writers.get(own);
      String row = " WHERE id = " + (1 + own * 4 + random.nextInt(4));
      switch (random.nextInt(20)) {
        case 0, 1, 2, 3 -> writer.commit();
        case 4 -> writer.rollback();
        case 5, 6, 7, 8 -> pipeline.runOnce();
        case 9 -> source.execute(writer, "DELETE FROM #a" + row);
        case 10, 11, 12, 13, 14 ->
            source.execute(writer, "UPDATE #a SET v = v + 1, stamp = " + hour(now) + row);
        default ->
            source.execute(
                writer,
                "INSERT INTO #a VALUES ("
                    + now
                    + ", "
                    + (now % 7 == 0 ? "NULL" : hour(now))
                    + ", 0)");
      }
    }
  }
}
