package dev.driftless.benchmarks.orders;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.testkit.Engine;
import dev.driftless.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ChecksumTest {
  private static final int ROWS = 1_000;

  @TempDir Path folder;

  @Test
  void equalRowsGiveEqualSumsOnBothServers() throws IOException {
    try (TestDatabase postgres = Engine.POSTGRESQL.newDatabase();
        TestDatabase maria = Engine.MARIADB.newDatabase()) {
      assertThat(fill(postgres).goodRows()).isEqualTo(fill(maria).goodRows());
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB"})
  void theSmallestChangeToAnyColumnShows(Engine engine) throws IOException {
    try (TestDatabase database = engine.newDatabase()) {
      fill(database);
      database.execute(
          "INSERT INTO orders VALUES (0, 1, 1, 'new', 'a@b', 'café', 1.00, 1, TRUE, '2024-01-01',"
              + " '2024-01-01 00:00:00', '2024-01-01 00:00:00')");
      for (String change :
          List.of(
              "customer_id = 2",
              "quantity = 2",
              "status = 'New'",
              "email = 'a@b '",
              "note = 'cafe'",
              "note = ''",
              "note = NULL",
              "amount = 1.01",
              "weight = " + Math.nextUp(1.0),
              "paid = FALSE",
              "due_on = '2024-01-02'",
              "created_at = '2024-01-01 00:00:00.000001'",
              "updated_at = '2024-01-01 00:00:00.000001'",
              "id = -1")) {
        Checksum before = Checksum.of(database);
        database.execute("UPDATE orders SET " + change + " WHERE id = 0");
        assertThat(Checksum.of(database)).as(change).isNotEqualTo(before);
      }
    }
  }

  private Source fill(TestDatabase database) throws IOException {
    Path file = folder.resolve("orders.tsv");
    OrdersFile.write(file, ROWS, Flaw.NONE);
    return Source.fill(database, file, ROWS, Flaw.NONE);
  }
}
