package dev.driftless.testkit;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What MariaDB and MySQL have in common. */
abstract sealed class MySqlFamily implements Vendor permits MariaDb, MySql {
  private static final int UNKNOWN_THREAD = 1094;

  @Override
  public Map<String, String> settings() {
    return Map.of(
        // A named zone would need the zone tables loaded.
        "default-time-zone", "-03:30",
        "character-set-server", "utf8mb4",
        "max-connections", "300",
        // With the binary log on, only a superuser could otherwise create triggers and functions.
        "log-bin-trust-function-creators", "1");
  }

  @Override
  public Map<String, String> withoutDurability() {
    return Map.of(
        "innodb-flush-log-at-trx-commit", "0",
        "innodb-doublewrite", "OFF",
        "skip-log-bin", "");
  }

  @Override
  public Login admin(InetSocketAddress address, String password) {
    return new Login(url(address, "mysql"), "root", password);
  }

  @Override
  public List<String> createDatabase(String name, String password) {
    return List.of(
        "CREATE DATABASE " + name + " CHARACTER SET utf8mb4",
        "CREATE USER '" + name + "'@'%' IDENTIFIED BY '" + password + "'",
        "GRANT ALL ON " + name + ".* TO '" + name + "'@'%'");
  }

  @Override
  public void dropDatabase(Login admin, String name) {
    // An open transaction holds metadata locks, for which the drop would wait.
    var sessions =
        admin.query(
            "SELECT id FROM information_schema.processlist WHERE '" + name + "' IN (db, user)");
    try (Connection connection = admin.connect();
        Statement statement = connection.createStatement()) {
      for (var session : sessions) {
        try {
          statement.execute("KILL " + session.get(0));
        } catch (SQLException e) {
          if (e.getErrorCode() != UNKNOWN_THREAD) {
            throw e;
          }
        }
      }
      statement.execute("DROP DATABASE " + name);
      statement.execute("DROP USER '" + name + "'@'%'");
    } catch (SQLException e) {
      throw Login.failure("drop " + name, e);
    }
  }

  /** The options that keep a program within its folder. The first has to come first. */
  static List<String> confined(Path program, Path folder, String... more) {
    List<String> command = new ArrayList<>();
    command.add(program.toString());
    command.add("--no-defaults");
    command.add("--datadir=" + folder.resolve("data"));
    // A starting server deletes the temporary tables it finds, even another server's.
    command.add("--tmpdir=" + folder);
    command.addAll(List.of(more));
    return command;
  }

  static Installation installed(Path server, Path folder, String adminPassword, String... more)
      throws IOException {
    Path init =
        Files.write(
            folder.resolve("init.sql"),
            List.of(
                "CREATE USER IF NOT EXISTS 'root'@'%' IDENTIFIED BY '" + adminPassword + "';",
                "GRANT ALL ON *.* TO 'root'@'%' WITH GRANT OPTION;"));
    boolean root = Programs.ownedByRoot(folder);
    return port -> {
      List<String> command = confined(server, folder, more);
      command.add("--bind-address=" + LocalProcess.HOST);
      command.add("--port=" + port);
      command.add("--socket=" + folder.resolve("socket"));
      command.add("--pid-file=" + folder.resolve("pid"));
      command.add("--init-file=" + init);
      // Keeps the installer's root@localhost, which has no password, off the network.
      command.add("--skip-name-resolve");
      if (root) {
        command.add("--user=root");
      }
      return command;
    };
  }
}
