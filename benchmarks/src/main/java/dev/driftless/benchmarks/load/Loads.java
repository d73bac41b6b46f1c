package dev.driftless.benchmarks.load;

import static dev.driftless.benchmarks.harness.Goal.Kind.CPU_AT_MOST;
import static dev.driftless.benchmarks.harness.Goal.Kind.SPEED_AT_LEAST;
import static dev.driftless.benchmarks.harness.Goal.Kind.TIME_AT_MOST;
import static dev.driftless.testkit.Engine.MARIADB;
import static dev.driftless.testkit.Engine.POSTGRESQL;

import dev.driftless.benchmarks.harness.Contestant;
import dev.driftless.benchmarks.harness.Goal;
import dev.driftless.benchmarks.harness.Race;
import dev.driftless.benchmarks.harness.Servers;
import dev.driftless.benchmarks.harness.Workload;
import dev.driftless.benchmarks.orders.Flaw;
import dev.driftless.benchmarks.orders.Sources;
import dev.driftless.testkit.Engine;
import java.util.List;

/** P1 to P4: who runs each of them, and the goals. */
public final class Loads {
  private final Contestant driftless = new Driftless("driftless", 0);
  private final Servers servers;
  private final Sources sources;

  private Loads(Servers servers, Sources sources) {
    this.servers = servers;
    this.sources = sources;
  }

  public static List<Workload> all(Servers servers, Sources sources) {
    Loads loads = new Loads(servers, sources);
    return List.of(
        loads.withinPostgreSql(),
        loads.mariaDbToPostgreSql(),
        loads.intoMariaDb("PostgreSQL to MariaDB", POSTGRESQL),
        loads.intoMariaDb("MariaDB to MariaDB", MARIADB),
        loads.withBadRows("that a check constraint refuses", Flaw.CHECK, 2),
        loads.withBadRows("that column metadata reveals", Flaw.METADATA, 1.2));
  }

  private Race withinPostgreSql() {
    Contestant pipe = new CopyPipe();
    return new Race(
        "P1",
        "PostgreSQL to PostgreSQL",
        () -> clean(POSTGRESQL, POSTGRESQL),
        List.of(driftless, pipe, JdbcLoop.POSTGRESQL, new Pgloader()),
        List.of(new Goal(TIME_AT_MOST, 1.15, driftless, List.of(pipe))));
  }

  private Race mariaDbToPostgreSql() {
    return new Race(
        "P2",
        "MariaDB to PostgreSQL",
        () -> clean(MARIADB, POSTGRESQL),
        List.of(driftless, JdbcLoop.POSTGRESQL, new Pgloader()),
        List.of(new Goal(SPEED_AT_LEAST, 2.5, driftless, List.of(JdbcLoop.POSTGRESQL))));
  }

  /** Which of the driver's two batch modes is faster depends on the machine, so both run. */
  private Race intoMariaDb(String title, Engine from) {
    Contestant bulk = JdbcLoop.MARIADB_BULK;
    Contestant rewrite = JdbcLoop.MARIADB_REWRITE;
    Contestant file = new LoadData(sources);
    return new Race(
        "P3",
        title,
        () -> clean(from, MARIADB),
        List.of(driftless, bulk, rewrite, file),
        List.of(
            new Goal(SPEED_AT_LEAST, 1.25, driftless, List.of(bulk, rewrite, file)),
            new Goal(CPU_AT_MOST, 0.5, driftless, List.of(bulk, rewrite))));
  }

  /** The two contestants have the same settings and table definitions. Only the bad rows differ. */
  private Race withBadRows(String which, Flaw flaw, double bound) {
    Contestant dirty = new Driftless("driftless", Flaw.BAD_ROWS);
    Contestant clean = new Driftless("driftless-clean", Flaw.BAD_ROWS);
    return new Race(
        "P4",
        "P1 with " + Flaw.BAD_ROWS + " bad rows " + which,
        () ->
            new LoadCourse(
                c -> sources.table(POSTGRESQL, c.equals(dirty) ? flaw : Flaw.NONE),
                servers.newDatabase(POSTGRESQL),
                flaw),
        List.of(dirty, clean),
        List.of(new Goal(TIME_AT_MOST, bound, dirty, List.of(clean))));
  }

  private LoadCourse clean(Engine from, Engine to) {
    return new LoadCourse(c -> sources.table(from, Flaw.NONE), servers.newDatabase(to), Flaw.NONE);
  }
}
