package dev.driftless.testkit;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** How to install and reach MySQL. */
final class MySql extends MySqlFamily {
  private static final String HOME = "DRIFTLESS_MYSQL_HOME";

  @Override
  public String url(InetSocketAddress address, String database) {
    return "jdbc:mysql://" + address.getHostString() + ":" + address.getPort() + "/" + database;
  }

  @Override
  public Image image(String adminPassword) {
    return new Image("mysql:9.6", 3306, Map.of("MYSQL_ROOT_PASSWORD", adminPassword));
  }

  @Override
  public Installation install(Path folder, String adminPassword)
      throws IOException, InterruptedException {
    Path server = find(folder);
    // This also makes the certificate that lets a default URL log in, over TLS.
    Programs.run(folder, confined(server, folder, "--initialize-insecure"));
    // The X protocol would listen on a fixed port, on every interface.
    return installed(server, folder, adminPassword, "--mysqlx=OFF");
  }

  private static Path find(Path folder) throws IOException, InterruptedException {
    String home = System.getenv().getOrDefault(HOME, "");
    Stream<Path> folders = home.isEmpty() ? Programs.path() : Stream.of(Path.of(home, "bin"));
    for (Path mysqld : Programs.find("mysqld", folders).toList()) {
      // MariaDB installs itself under this name too.
      if (!Programs.run(folder, List.of(mysqld.toString(), "--version")).contains("MariaDB")) {
        return mysqld;
      }
    }
    throw Unavailable.because(
        "MySQL's mysqld is not "
            + (home.isEmpty() ? "on the PATH" : "in " + home)
            + "; set "
            + HOME
            + " to a folder with bin/mysqld");
  }
}
