package dev.driftless.testkit;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** SQLite and H2 databases, each in a temporary folder of its own. */
final class FileDatabases {
  private FileDatabases() {}

  static TestDatabase sqlite() {
    Path file = TempFolders.create(Engine.SQLITE).resolve("test.db");
    return create(Engine.SQLITE, file, new Login("jdbc:sqlite:" + file, "", ""), List.of());
  }

  static TestDatabase h2() {
    Path file = TempFolders.create(Engine.H2).resolve("test");
    // A connection left open would keep H2's writer thread going on the deleted file.
    List<String> beforeDrop = List.of("SHUTDOWN IMMEDIATELY");
    return create(Engine.H2, file, new Login("jdbc:h2:" + file, "sa", ""), beforeDrop);
  }

  private static TestDatabase create(
      Engine engine, Path file, Login login, List<String> beforeDrop) {
    Path folder = Objects.requireNonNull(file.getParent());
    AtExit delete = AtExit.register(() -> TempFolders.delete(folder));
    // The first connection creates the file.
    login.execute(List.of());
    Runnable drop =
        () -> {
          try {
            if (!beforeDrop.isEmpty()) {
              login.execute(beforeDrop);
            }
          } finally {
            delete.run();
          }
        };
    return new TestDatabase(engine, file.toString(), null, login, login, drop);
  }
}
