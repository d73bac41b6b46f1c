package dev.driftless.benchmarks.load;

import dev.driftless.benchmarks.harness.Command;
import dev.driftless.benchmarks.harness.Contestant;
import dev.driftless.benchmarks.harness.Program;
import dev.driftless.benchmarks.harness.Route;
import dev.driftless.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** pgloader, moving only data into the table that is there, with two writers. */
final class Pgloader implements Contestant {
  private static final Program PGLOADER = Program.onPath("pgloader");

  // A small prefetch keeps the rows in flight within pgloader's fixed heap.
  private static final String LOAD =
      """
      LOAD DATABASE FROM %s INTO %s
      WITH data only, create no tables, reset no sequences, on error stop,
           workers = 4, concurrency = 2, prefetch rows = 10000%s;
      """;

  @Override
  public String name() {
    return "pgloader";
  }

  @Override
  public Optional<Program> program() {
    return Optional.of(PGLOADER);
  }

  @Override
  public Command command(Route route, Path folder) throws IOException {
    Path script = Files.writeString(folder.resolve("pgloader.load"), script(route));
    String root = folder.resolve("pgloader") + "/";
    return new Command(
        Command.quote(List.of(PGLOADER.path(), "--root-dir", root, script.toString())), Map.of());
  }

  private static String script(Route route) {
    TestDatabase source = route.source();
    String target = url("postgresql", route.target());
    return switch (source.engine()) {
      case POSTGRESQL -> LOAD.formatted(url("postgresql", source), target, "");
      case MARIADB ->
          LOAD.formatted(
              url("mysql", source),
              target,
              """
              , multiple readers per thread, rows per range = 50000
              ALTER SCHEMA '%s' RENAME TO 'public'"""
                  .formatted(source.name()));
      default -> throw new IllegalArgumentException("pgloader is not set up for " + source);
    };
  }

  private static String url(String scheme, TestDatabase database) {
    return "%s://%s:%s@%s:%s/%s"
        .formatted(
            scheme,
            database.user(),
            database.password(),
            database.host(),
            database.port(),
            database.name());
  }
}
