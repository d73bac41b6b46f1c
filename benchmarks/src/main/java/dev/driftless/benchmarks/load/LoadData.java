package dev.driftless.benchmarks.load;

import dev.driftless.benchmarks.harness.Command;
import dev.driftless.benchmarks.harness.Contestant;
import dev.driftless.benchmarks.harness.Program;
import dev.driftless.benchmarks.harness.Route;
import dev.driftless.benchmarks.orders.Flaw;
import dev.driftless.benchmarks.orders.MariaDb;
import dev.driftless.benchmarks.orders.Sources;
import dev.driftless.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** MariaDB's client loading a file that is already there, so it pays nothing for the source. */
record LoadData(Sources sources) implements Contestant {
  private static final Program CLIENT = Program.onPath("mariadb");

  @Override
  public String name() {
    return "load-data";
  }

  @Override
  public Optional<Program> program() {
    return Optional.of(CLIENT);
  }

  @Override
  public Command command(Route route, Path folder) {
    TestDatabase target = route.target();
    List<String> words =
        List.of(
            CLIENT.path(),
            "--no-defaults",
            "--local-infile",
            "--protocol=tcp",
            "--host=" + target.host(),
            "--port=" + target.port(),
            "--user=" + target.user(),
            "--database=" + target.name(),
            "--execute=" + MariaDb.loadData(sources.file(Flaw.NONE)));
    return new Command(Command.quote(words), Map.of("MYSQL_PWD", target.password()));
  }
}
