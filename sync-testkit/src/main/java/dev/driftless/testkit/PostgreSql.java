package dev.driftless.testkit;

import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** How to install, start and administer PostgreSQL. */
final class PostgreSql implements Vendor {
  private static final String ADMIN = "postgres";
  private static final int NOBODY = 65534;

  @Override
  public Map<String, String> settings() {
    return Map.of("timezone", "America/St_Johns", "max_connections", "300");
  }

  @Override
  public Map<String, String> withoutDurability() {
    return Map.of("fsync", "off", "full_page_writes", "off");
  }

  @Override
  public String url(InetSocketAddress address, String database) {
    return "jdbc:postgresql://"
        + address.getHostString()
        + ":"
        + address.getPort()
        + "/"
        + database;
  }

  @Override
  public Login admin(InetSocketAddress address, String password) {
    return new Login(url(address, "postgres"), ADMIN, password);
  }

  @Override
  public List<String> createDatabase(String name, String password) {
    return List.of(
        "CREATE ROLE " + name + " LOGIN PASSWORD '" + password + "'",
        "CREATE DATABASE " + name + " OWNER " + name + " ENCODING 'UTF8' TEMPLATE template0");
  }

  @Override
  public void dropDatabase(Login admin, String name) {
    admin.execute(List.of("DROP DATABASE " + name + " WITH (FORCE)", "DROP ROLE " + name));
  }

  @Override
  public Image image(String adminPassword) {
    return new Image(
        "postgres:15",
        5432,
        Map.of("POSTGRES_PASSWORD", adminPassword, "POSTGRES_INITDB_ARGS", "--locale=C.UTF-8"));
  }

  @Override
  public Installation install(Path folder, String adminPassword)
      throws IOException, InterruptedException {
    Path initdb =
        Programs.find("initdb", Stream.concat(debianFolders(), Programs.path()))
            .findFirst()
            .orElseThrow(
                () ->
                    Unavailable.because(
                        "PostgreSQL's initdb is neither in /usr/lib/postgresql nor on the PATH"));
    Path password = Files.writeString(folder.resolve("password"), adminPassword);
    boolean root = Programs.ownedByRoot(folder);
    if (root) {
      Files.setAttribute(folder, "unix:uid", NOBODY);
      Files.setAttribute(password, "unix:uid", NOBODY);
    }
    Cluster cluster = new Cluster(initdb.toRealPath(), folder, root);
    boolean linux = "Linux".equals(System.getProperty("os.name"));
    Programs.run(
        folder,
        cluster.program(
            "initdb",
            "--username=" + ADMIN,
            "--pwfile=" + password,
            "--auth=scram-sha-256",
            "--encoding=UTF8",
            linux ? "--locale=C.UTF-8" : "--locale=C",
            "--no-sync"));
    return cluster;
  }

  private static Stream<Path> debianFolders() {
    File[] versions = new File("/usr/lib/postgresql").listFiles(f -> f.getName().matches("\\d+"));
    return versions == null
        ? Stream.empty()
        : Arrays.stream(versions)
            .sorted(Comparator.comparingInt((File f) -> Integer.parseInt(f.getName())).reversed())
            .map(version -> version.toPath().resolve("bin"));
  }

  private record Cluster(Path initdb, Path folder, boolean root) implements Installation {
    @Override
    public List<String> command(int port) {
      return program(
          "postgres",
          "--listen_addresses=" + LocalProcess.HOST,
          "--port=" + port,
          "--unix_socket_directories=");
    }

    /** A killed postmaster would leave its backends and its shared memory behind. */
    @Override
    public void halt(Process server) throws IOException, InterruptedException {
      Programs.run(folder, program("pg_ctl", "--mode=immediate", "stop"));
    }

    List<String> program(String name, String... arguments) {
      List<String> command = new ArrayList<>();
      if (root) {
        // PostgreSQL refuses to run as root.
        command.addAll(
            List.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups"));
      }
      command.add(initdb.resolveSibling(name).toString());
      command.addAll(List.of("-D", folder.resolve("data").toString()));
      command.addAll(List.of(arguments));
      return command;
    }
  }
}
