package dev.driftless.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ServerTest {
  @Test
  void aLocalServerIsDurableTakesSettingsAndLeavesNothing() {
    TestDatabase db;
    Path data;
    try (Server server = Server.startLocal(Engine.POSTGRESQL, Map.of("work_mem", "7MB"))) {
      db = server.newDatabase();
      db.executeAsAdmin("GRANT pg_read_all_settings TO " + db.user());
      data = Path.of(db.query("SHOW data_directory").get(0).get(0));

      assertThat(db.query("SELECT current_setting('work_mem'), current_setting('fsync')"))
          .containsExactly(List.of("7MB", "on"));
      assertThat(db.query("SELECT host(inet_server_addr()), inet_server_port()"))
          .containsExactly(List.of(db.host(), String.valueOf(db.port())));
      assertThat(data).isDirectory();
    }

    assertThat(data.getParent()).doesNotExist();
    assertThatThrownBy(db::connect).isInstanceOf(SQLException.class);
  }

  @Test
  void aKilledServerComesBackWithWhatWasCommitted() throws Exception {
    try (Server server = Server.startLocal(Engine.POSTGRESQL, Map.of())) {
      TestDatabase db = server.newDatabase();
      db.execute("CREATE TABLE t (id int)", "INSERT INTO t VALUES (1)");
      assertThatThrownBy(server::restart).hasMessageContaining("kill()");

      try (Connection open = db.connect();
          Statement statement = open.createStatement()) {
        statement.execute("BEGIN; INSERT INTO t VALUES (2)");
        server.kill();
        assertThatThrownBy(() -> statement.execute("COMMIT")).isInstanceOf(SQLException.class);
      }
      assertThatThrownBy(db::connect).isInstanceOf(SQLException.class);
      server.restart();

      assertThat(db.query("SELECT id FROM t")).containsExactly(List.of("1"));
    }
  }

  @Test
  void aFileDatabaseHasNoServer() {
    assertThatThrownBy(() -> Server.startLocal(Engine.SQLITE, Map.of()))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("SQLITE");
  }
}
