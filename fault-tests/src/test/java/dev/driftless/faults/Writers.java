package dev.driftless.faults;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/**
 * The application: threads that insert, update and delete, commit late and roll back. Each write
 * gives its key a higher version than it ever had, so that the target's audit can tell their order.
 */
final class Writers {
  private static final int THREADS = 3;
  private static final int KEYS = 1200;
  private static final String[] NOTES = {"", "tab\t'quote' \\N", "line\r\nend ", "Zoë 😀", null};

  private final Site source;
  private final List<Scenario> tables;
  private final AtomicLong inserts = new AtomicLong();
  private final AtomicLong committed = new AtomicLong();

  Writers(Site source, List<Scenario> tables) {
    this.source = source;
    this.tables = tables;
    for (Scenario table : tables) {
      source.database.execute(
          "INSERT INTO %s SELECT seq, 0, seq, 'first', %s FROM %s WHERE seq < %s AND seq %% 4 = 0"
              .formatted(table, source.flavor.now, source.flavor.numbers, KEYS));
    }
  }

  long committed() {
    return committed.get();
  }

  void keepBusy(Random seeds, BooleanSupplier goOn) {
    Threads.together(
        IntStream.range(0, THREADS)
            .mapToObj(
                writer -> {
                  Random random = new Random(seeds.nextLong());
                  return (Threads.Work) () -> keepBusy(writer, random, goOn);
                })
            .toList());
  }

  private void keepBusy(int writer, Random random, BooleanSupplier goOn)
      throws InterruptedException {
    while (goOn.getAsBoolean()) {
      try (Connection connection = source.begin()) {
        while (goOn.getAsBoolean()) {
          transact(connection, writer, random);
        }
      } catch (SQLException faultsHitTheApplicationToo) {
        Thread.sleep(100);
      }
    }
  }

  private void transact(Connection connection, int writer, Random random)
      throws SQLException, InterruptedException {
    Scenario table = tables.get(random.nextInt(tables.size()));
    int changes = 0;
    for (int statements = 1 + random.nextInt(5); statements > 0; statements--) {
      long id = (long) random.nextInt(KEYS / THREADS) * THREADS + writer;
      changes += change(connection, table, id, random);
    }
    // Commits come in another order than their writes, now and then later than the look-back.
    Thread.sleep(random.nextInt(150) == 0 ? 4000 : random.nextInt(3600 / tables.size()));
    if (random.nextInt(10) == 0) {
      connection.rollback();
    } else {
      connection.commit();
      committed.addAndGet(changes);
    }
  }

  private int change(Connection connection, Scenario table, long id, Random random)
      throws SQLException {
    if (random.nextInt(3) > 0
        && run(connection, "DELETE FROM " + table + " WHERE id = ?", id) > 0) {
      return 1;
    }
    BigDecimal amount = BigDecimal.valueOf(random.nextInt(), 2);
    String note = NOTES[random.nextInt(NOTES.length)];
    String now = source.flavor.now;
    String update =
        "UPDATE %s SET version = version + 1, amount = ?, note = ?, stamp = %s WHERE id = ?";
    String insert = "INSERT INTO %s (amount, note, id, version, stamp) VALUES (?, ?, ?, ?, %s)";
    long version = inserts.incrementAndGet() << 20;
    return run(connection, update.formatted(table, now), amount, note, id) > 0
        ? 1
        : run(connection, insert.formatted(table, now), amount, note, id, version);
  }

  private static int run(Connection connection, String sql, Object... values) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < values.length; i++) {
        statement.setObject(i + 1, values[i]);
      }
      return statement.executeUpdate();
    }
  }
}
