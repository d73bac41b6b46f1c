package dev.driftless.testkit;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.Map;
import java.util.stream.Stream;

/** How to install and reach MariaDB. */
final class MariaDb extends MySqlFamily {
  @Override
  public String url(InetSocketAddress address, String database) {
    String url =
        "jdbc:mariadb://" + address.getHostString() + ":" + address.getPort() + "/" + database;
    // From 4.0 the driver demands a verified certificate, which a throw-away server does not have.
    boolean demandsTls =
        DriverManager.drivers()
            .anyMatch(
                d -> d.getClass().getName().startsWith("org.mariadb.") && d.getMajorVersion() >= 4);
    return demandsTls ? url + "?sslMode=disable" : url;
  }

  @Override
  public Image image(String adminPassword) {
    return new Image("mariadb:10.11", 3306, Map.of("MARIADB_ROOT_PASSWORD", adminPassword));
  }

  @Override
  public Installation install(Path folder, String adminPassword)
      throws IOException, InterruptedException {
    Path server = find("mariadbd");
    Programs.run(
        folder,
        confined(find("mariadb-install-db"), folder, "--skip-test-db", "--skip-name-resolve"));
    return installed(server, folder, adminPassword);
  }

  private static Path find(String program) {
    Stream<Path> debian = Stream.of(Path.of("/usr/sbin"), Path.of("/usr/bin"));
    return Programs.find(program, Stream.concat(Programs.path(), debian))
        .findFirst()
        .orElseThrow(() -> Unavailable.because("MariaDB's " + program + " is not on the PATH"));
  }
}
