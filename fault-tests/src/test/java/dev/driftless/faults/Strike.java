package dev.driftless.faults;

import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.joining;

import dev.driftless.faults.Scenario.Detector;
import dev.driftless.faults.Traps.Held;
import dev.driftless.faults.Traps.Moment;
import dev.driftless.testkit.Workspace;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * One try to hit a scenario with a fault. It counts if one of the scenario's transactions has
 * written and is held in a link just then, or if its pipeline logs the error.
 *
 * @param spared the children that are not to be killed
 */
record Strike(Rig rig, Scenario scenario, Random random, List<Child> spared) {
  private static final Duration FOR_WORK = ofSeconds(5);
  private static final Duration FOR_AN_ERROR = ofSeconds(7);
  private static final Duration FOR_A_TAKEOVER = ofSeconds(15);

  private interface Blow {
    boolean land(Held held) throws Exception;
  }

  private boolean at(Side side, Predicate<Held> when, Blow blow) throws Exception {
    try (Held held = rig.traps.await(scenario, side, when, FOR_WORK)) {
      if (held != null) {
        rig.journal.note(
            "holding %s of %s at %s %s".formatted(scenario, held.child(), side, held.moment()));
      }
      return held != null && blow.land(held);
    }
  }

  private static Predicate<Held> is(Moment moment) {
    return held -> held.moment() == moment;
  }

  private Predicate<Held> anyMoment() {
    List<Moment> moments = List.of(Moment.values());
    return is(moments.get(random.nextInt(moments.size())));
  }

  private Side anySide() {
    return scenario.commitsInSource() && random.nextBoolean() ? Side.SOURCE : Side.TARGET;
  }

  /** A side at which the host writes, and not the receiver. */
  private Side hostsSide() {
    return scenario.route() == Scenario.Route.HTTP ? Side.SOURCE : anySide();
  }

  boolean killHost() throws Exception {
    return kill(hostsSide());
  }

  boolean killReceiver() throws Exception {
    return !spared.contains(rig.receiver) && kill(Side.TARGET);
  }

  private boolean kill(Side side) throws Exception {
    return at(
        side,
        anyMoment().and(held -> !spared.contains(held.child())),
        held -> {
          held.child().kill();
          rig.start(held.child());
          return true;
        });
  }

  boolean killServer(Side side) throws Exception {
    return at(
        scenario.commitsInSource() ? side : Side.TARGET,
        anyMoment(),
        held -> {
          rig.site(side).server.kill();
          held.close();
          rig.site(side).server.restart();
          return true;
        });
  }

  /** Counts if the other host has taken over and committed twice before this one wakes. */
  boolean freezeHost() throws Exception {
    Side side = hostsSide();
    return at(
        side,
        anyMoment(),
        held -> {
          held.child().signal("STOP");
          try {
            held.close();
            return isCommittedByAnother(side, held.child())
                && isCommittedByAnother(Side.TARGET, held.child());
          } finally {
            held.child().signal("CONT");
          }
        });
  }

  private boolean isCommittedByAnother(Side side, Child frozen) {
    Predicate<Held> another = is(Moment.AFTER_COMMIT).and(held -> !held.child().equals(frozen));
    try (Held held = rig.traps.await(scenario, side, another, FOR_A_TAKEOVER)) {
      return held != null;
    }
  }

  boolean exhaustPool() throws Exception {
    return at(
        anySide(),
        anyMoment(),
        held -> {
          held.close();
          return Boolean.parseBoolean(held.child().ask(held.side().name()));
        });
  }

  boolean fillDisk() throws Exception {
    CompletableFuture<String> error = error("No space left");
    try {
      // The readers make room as they go.
      while (!error.isDone()) {
        rig.disk.fill();
        Thread.sleep(10);
      }
      return error.join() != null;
    } finally {
      rig.disk.free();
    }
  }

  boolean setBackHost() throws Exception {
    return at(
        anySide(),
        anyMoment(),
        held -> held.child().clock.setBack(step(), () -> Long.valueOf(held.child().ask("time"))));
  }

  boolean setBackServer() throws Exception {
    Side side = random.nextBoolean() ? Side.SOURCE : Side.TARGET;
    return at(
        anySide(),
        anyMoment(),
        held -> {
          rig.scenarios.stream()
              .filter(other -> side == Side.SOURCE && other.detector() == Detector.WATERMARK)
              .forEach(rig.audit::expectResend);
          return rig.site(side).clock.setBack(step(), rig.site(side)::millis);
        });
  }

  /** From ten minutes to a day. */
  private long step() {
    return random.nextLong(600, 86_400);
  }

  /** Adds a column, fills it in some rows, and drops the one that was added before. */
  boolean changeSchema() throws Exception {
    String column = "added" + random.nextInt(1_000_000);
    List<String> earlier = rig.source.addedColumns(scenario);
    return at(
        Side.TARGET,
        anyMoment(),
        held -> {
          rig.audit.expectResend(scenario);
          // The held unit may have the source's table locked, so it goes on while the change waits.
          var unused = held.released().completeOnTimeout(null, 300, TimeUnit.MILLISECONDS);
          String drops = earlier.stream().map(old -> ", DROP " + old).collect(joining());
          try (Connection dba = rig.source.begin()) {
            Site.execute(dba, "ALTER TABLE %s ADD %s bigint%s".formatted(scenario, column, drops));
            Site.execute(
                dba,
                "UPDATE %s SET %s = id, version = version + 1, stamp = %s WHERE id %% 20 = 0"
                    .formatted(scenario, column, rig.source.flavor.now));
            dba.commit();
            return true;
          } catch (SQLException lockedOut) {
            return false;
          }
        });
  }

  boolean cut(Moment moment) throws Exception {
    return breakWire(anySide(), moment, Link.Wire::cut);
  }

  boolean hangBeforeCommit() throws Exception {
    Moment moment = random.nextBoolean() ? Moment.WRITING : Moment.BEFORE_COMMIT;
    return breakWire(anySide(), moment, Link.Wire::hang);
  }

  boolean hangAfterCommit() throws Exception {
    return breakWire(anySide(), Moment.AFTER_COMMIT, Link.Wire::hang);
  }

  boolean breakWire(Side side, Moment moment, Consumer<Link.Wire> how) throws Exception {
    return at(
        side,
        is(moment),
        held -> {
          how.accept(held.wire());
          return true;
        });
  }

  /** Breaks the requests that are under way while the receiver applies a unit. */
  boolean breakHttp(Consumer<Link.Wire> how) throws Exception {
    return at(
        Side.TARGET,
        anyMoment(),
        held -> {
          List<Link.Wire> busy = rig.http.busy();
          busy.forEach(how);
          return !busy.isEmpty();
        });
  }

  /** A rival takes the second gate, and asks for the first once the pipeline has that. */
  boolean deadlock() throws Exception {
    try (Connection rival = rig.target.begin();
        Connection onlooker = rig.target.database.connect()) {
      // MariaDB gives up the transaction that has written less.
      Site.execute(
          rival,
          "INSERT INTO gates SELECT CONCAT('%s ', seq + 2), 0 FROM %s "
              .formatted(scenario, rig.target.flavor.numbers));
      Site.execute(rival, Audit.gate(scenario, 2));
      CompletableFuture<String> error = error("(?i)deadlock");
      String firstIsFree =
          "SELECT count(*) FROM (SELECT 1 FROM gates WHERE name = '%s 1' FOR UPDATE SKIP LOCKED) g";
      while (!error.isDone()
          && Workspace.query(onlooker, firstIsFree.formatted(scenario)).contains("1")) {
        Thread.sleep(100);
      }
      Site.execute(rival, Audit.gate(scenario, 1));
      rival.rollback();
      return error.join() != null;
    } catch (SQLException theRivalLost) {

      return false;
    }
  }

  boolean lockTimeout() {
    Side side = random.nextInt(5) == 0 ? Side.SOURCE : Side.TARGET;
    try (Connection rival = rig.site(side).begin()) {
      Site.execute(
          rival,
          side == Side.SOURCE
              ? rig.source.flavor.lockTable.formatted(scenario)
              : Audit.gate(scenario, 1));
      return error("(?i)lock (wait )?timeout").join() != null;
    } catch (SQLException theRivalLost) {
      return false;
    }
  }

  private CompletableFuture<String> error(String regex) {
    return rig.expect("Pipeline " + scenario + ".*" + regex + "()", FOR_AN_ERROR);
  }
}
