package dev.driftless.cdc.queue;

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
  void writesPassWhileTheQueueIsGone() {
    createTable();
    sync("#t");
    source.execute("DROP TABLE " + parts("TABLE", "#t").get(0), "INSERT INTO #t VALUES (4, 4)");
    sync("#t");
  }
}
