package dev.driftless.benchmarks.load;

import dev.driftless.benchmarks.harness.Command;
import dev.driftless.benchmarks.harness.Contestant;
import dev.driftless.benchmarks.harness.Program;
import dev.driftless.benchmarks.harness.Route;
import dev.driftless.testkit.TestDatabase;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Binary {@code COPY} out of one {@code psql} and into another. */
final class CopyPipe implements Contestant {
  private final Program psql = new Program("psql", debianFolders());

  @Override
  public String name() {
    return "psql";
  }

  @Override
  public Optional<Program> program() {
    return Optional.of(psql);
  }

  @Override
  public Command command(Route route, Path folder) {
    return new Command(
        "PGPASSWORD=$SOURCE_PASSWORD %s | PGPASSWORD=$TARGET_PASSWORD %s"
            .formatted(
                psql(route.source(), "COPY orders TO STDOUT (FORMAT binary)"),
                psql(route.target(), "COPY orders FROM STDIN (FORMAT binary)")),
        Map.of(
            "SOURCE_PASSWORD", route.source().password(),
            "TARGET_PASSWORD", route.target().password()));
  }

  private String psql(TestDatabase database, String sql) {
    return Command.quote(
        List.of(
            psql.path(),
            "--no-psqlrc",
            "--host=" + database.host(),
            "--port=" + database.port(),
            "--username=" + database.user(),
            "--dbname=" + database.name(),
            "--command=" + sql));
  }

  /** Debian's {@code psql} on the path is a Perl wrapper, whose start would count against it. */
  private static List<Path> debianFolders() {
    File[] versions = new File("/usr/lib/postgresql").listFiles(f -> f.getName().matches("\\d+"));
    return versions == null
        ? List.of()
        : Arrays.stream(versions)
            .sorted(Comparator.comparingInt((File f) -> Integer.parseInt(f.getName())).reversed())
            .map(version -> version.toPath().resolve("bin"))
            .toList();
  }
}
