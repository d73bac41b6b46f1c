package dev.driftless.benchmarks.load;

import dev.driftless.benchmarks.child.JdbcLoad;
import dev.driftless.benchmarks.harness.ColdJvm;
import dev.driftless.benchmarks.harness.Command;
import dev.driftless.benchmarks.harness.Contestant;
import dev.driftless.benchmarks.harness.Route;
import dev.driftless.testkit.TestDatabase;
import java.nio.file.Path;

/** A hand-tuned JDBC batch loop, with the driver options that make its target's batches fast. */
record JdbcLoop(String name, String targetOptions) implements Contestant {
  static final JdbcLoop POSTGRESQL = new JdbcLoop("jdbc", "reWriteBatchedInserts=true");
  static final JdbcLoop MARIADB_BULK =
      new JdbcLoop("jdbc-bulk", "useServerPrepStmts=true&useBulkStmts=true");
  static final JdbcLoop MARIADB_REWRITE =
      new JdbcLoop(
          "jdbc-rewrite",
          "rewriteBatchedStatements=true&useBulkStmts=false&useBulkStmtsForInserts=false");

  @Override
  public Command command(Route route, Path folder) {
    return ColdJvm.command(JdbcLoad.class, route, binaryResults(route.source()), targetOptions);
  }

  private static String binaryResults(TestDatabase source) {
    return switch (source.engine()) {
      case POSTGRESQL -> "prepareThreshold=-1";
      case MARIADB -> "useServerPrepStmts=true";
      default -> throw new IllegalArgumentException("The loop is not tuned for " + source);
    };
  }
}
