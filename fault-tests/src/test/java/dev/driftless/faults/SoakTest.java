package dev.driftless.faults;

import static dev.driftless.faults.Flavor.MARIADB;
import static dev.driftless.faults.Flavor.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Every fault on every scenario, in both directions at once, for so many seconds. */
@EnabledIfSystemProperty(named = "soak.seconds", matches = "\\d+")
class SoakTest {
  private static final Duration LENGTH = Duration.ofSeconds(Long.getLong("soak.seconds", 0));
  private static final Duration ROUND = Duration.ofSeconds(Long.getLong("soak.round", 90));
  private static final long SEED = Long.getLong("soak.seed", 1);

  private final Map<Fault, Integer> counts = new ConcurrentSkipListMap<>();

  @Test
  void nothingIsLostAlteredAppliedTwiceOrLeaked(@TempDir Path one, @TempDir Path other) {
    try {
      Threads.together(
          List.of(() -> soak(POSTGRESQL, MARIADB, one), () -> soak(MARIADB, POSTGRESQL, other)));
    } finally {
      counts.forEach((fault, count) -> System.out.println(fault + " " + count));
      System.out.println("In all " + counts.values().stream().mapToInt(count -> count).sum());
    }
  }

  private void soak(Flavor from, Flavor to, Path folder) throws Exception {
    String name = from + " to " + to;

    try (Rig rig = new Rig("soak-from-" + from, Scenario.ALL)) {
      rig.start(from, to, Host.class, folder);
      Inspection inspection = new Inspection(rig);
      assertThat(inspection.findings()).as("%s", rig.journal).isEmpty();
      Storm storm = new Storm(rig, 31 * SEED + name.hashCode());
      long end = System.nanoTime() + LENGTH.toNanos();
      try {
        for (long left = LENGTH.toNanos(); left > 0; left = end - System.nanoTime()) {
          // Leaks show only in a process that lives long.
          List<Child> spared =
              left > LENGTH.toNanos() / 3
                  ? List.of(rig.hosts.get(0))
                  : List.of(rig.hosts.get(0), rig.receiver);
          // While its clock is faked, PostgreSQL may report a deadlock as a lock time-out.
          rig.target.clock.set(0);
          storm.playFor(Duration.ofNanos(Math.min(left, ROUND.toNanos())), spared);
          long blown = System.nanoTime();
          assertThat(inspection.findings()).as("%s", rig.journal).isEmpty();
          System.out.printf(
              "%s is equal after %s s, with %s changes so far. %s%n",
              name,
              Duration.ofNanos(System.nanoTime() - blown).toSeconds(),
              rig.writers.committed(),
              inspection.usage());
        }
        assertThat(inspection.leaks()).as("%s", rig.journal).isEmpty();
      } finally {
        storm.hits.forEach((card, count) -> counts.merge(card.fault(), count, Integer::sum));
        System.out.printf(
            "%s: %s of %s pairs of fault and scenario were hit%n",
            name, storm.hits.size(), storm.allCards().size());
      }
    }
  }
}
