package dev.driftless.cdc.queue;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

/** What MariaDB and MySQL have in common. */
abstract class MySqlUsersContract extends MultiUserContract {
  MySqlUsersContract(Setup setup) {
    super(setup);
  }

  @Override
  String account(String user) {
    return user + "@'%'";
  }

  @Override
  String createUser(String user) {
    return "CREATE USER " + account(user) + " IDENTIFIED BY 'secret'";
  }

  /** Nobody else is shown the triggers. */
  @Override
  String readerRights() {
    return "SELECT, TRIGGER";
  }

  @Override
  String widenKey() {
    return "ALTER TABLE #t MODIFY id bigint";
  }

  @Test
  void aCascadeThatWaitsForARowDoesNotDeadlockItsWriter() throws Exception {
    createTable();
    both(
        "CREATE TABLE #c (id int PRIMARY KEY, t int, v int, FOREIGN KEY (t) REFERENCES #t (id) ON DELETE CASCADE)");
    source.execute("INSERT INTO #c VALUES (1, 1, 0), (2, 1, 0), (3, 2, 0), (4, 3, 0), (5, 3, 0)");
    sync("#t", "#c");
    try (Connection writer = source.begin("DELETE FROM #c WHERE id = 3")) {
      CompletableFuture<Void> cascade =
          CompletableFuture.runAsync(() -> source.execute("DELETE FROM #t WHERE id < 3"));
      assertThatThrownBy(() -> cascade.get(500, TimeUnit.MILLISECONDS))
          .isInstanceOf(TimeoutException.class);
      source.execute(writer, "UPDATE #c SET v = 1 WHERE id = 5");
      writer.commit();
      cascade.get();
    }
    drain("#t", "#c");
  }

  @Test
  void writesPassWhileTheQueueIsGone() {
    createTable();
    sync("#t");
    source.execute("DROP TABLE " + parts("TABLE", "#t").get(0), "INSERT INTO #t VALUES (4, 4)");
    sync("#t");
  }
}
