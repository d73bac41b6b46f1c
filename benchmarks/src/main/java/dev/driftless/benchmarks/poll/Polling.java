package dev.driftless.benchmarks.poll;

import dev.driftless.benchmarks.child.Figure;
import dev.driftless.benchmarks.harness.Limit;
import dev.driftless.benchmarks.harness.Servers;
import dev.driftless.benchmarks.harness.Study;
import dev.driftless.benchmarks.harness.Workload;
import dev.driftless.benchmarks.orders.Sources;
import dev.driftless.testkit.Engine;
import dev.driftless.testkit.TestDatabase;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** Whether looking at an indexed timestamp costs more as the table grows. */
public final class Polling {
  private static final int GROWTH = 100;

  /** Leaves room for noise and a deeper index, and is far below the cost of a scan. */
  private static final double BOUND = 2;

  private Polling() {}

  public static List<Workload> all(Servers servers, Sources sources, int rows) {
    return List.of(
        on("PostgreSQL", () -> servers.newDatabase(Engine.POSTGRESQL), sources, rows),
        on("MariaDB", () -> servers.newDatabase(Engine.MARIADB), sources, rows));
  }

  private static Workload on(
      String server, Supplier<TestDatabase> databases, Sources sources, int rows) {
    Poller large = new Poller("large", rows);
    Poller small = new Poller("small", rows / GROWTH);
    List<Figure> figures = List.of(Figure.QUIET_RUN, Figure.OBSERVATION);
    return new Study(
        "POLL",
        String.format(
            Locale.ROOT,
            "Polling %,d and %,d quiet rows on %s",
            large.rows(),
            small.rows(),
            server),
        () -> new PollCourse(databases, sources),
        List.of(large, small),
        figures,
        figures.stream()
            .map(figure -> new Limit(figure, Limit.Side.AT_MOST, BOUND, large, small))
            .toList());
  }
}
