package dev.driftless.faults;

import dev.driftless.faults.Scenario.Route;
import dev.driftless.faults.Traps.Moment;
import java.util.function.Predicate;

/** The kinds of fault. Each is aimed at one scenario, and most hit the others too. */
@SuppressWarnings("ImmutableEnumChecker")
enum Fault {
  KILL_HOST(Reach.RIG, any -> true, Strike::killHost),
  KILL_RECEIVER(Reach.RIG, on(Route.HTTP), Strike::killReceiver),
  KILL_SOURCE_SERVER(Reach.RIG, any -> true, strike -> strike.killServer(Side.SOURCE)),
  KILL_TARGET_SERVER(Reach.RIG, any -> true, strike -> strike.killServer(Side.TARGET)),
  FREEZE_HOST_PAST_LEASE(Reach.RIG, any -> true, Strike::freezeHost),
  EXHAUST_POOL(Reach.RIG, any -> true, Strike::exhaustPool),
  FILL_SPOOL_DISK(Reach.RIG, on(Route.SPOOL), Strike::fillDisk),
  SET_BACK_HOST_CLOCK(Reach.RIG, any -> true, Strike::setBackHost),
  SET_BACK_SERVER_CLOCK(Reach.RIG, any -> true, Strike::setBackServer),
  CHANGE_SCHEMA(Reach.RIG, any -> true, Strike::changeSchema),
  CUT_WHILE_WRITING(Reach.SCENARIO, any -> true, strike -> strike.cut(Moment.WRITING)),
  CUT_BEFORE_COMMIT(Reach.SCENARIO, any -> true, strike -> strike.cut(Moment.BEFORE_COMMIT)),
  CUT_AFTER_COMMIT(Reach.SCENARIO, any -> true, strike -> strike.cut(Moment.AFTER_COMMIT)),
  CUT_HTTP(Reach.SCENARIO, on(Route.HTTP), strike -> strike.breakHttp(Link.Wire::cut)),
  HANG_BEFORE_COMMIT(Reach.SCENARIO, any -> true, Strike::hangBeforeCommit),
  HANG_AFTER_COMMIT(Reach.SCENARIO, any -> true, Strike::hangAfterCommit),
  HANG_HTTP(Reach.SCENARIO, on(Route.HTTP), strike -> strike.breakHttp(Link.Wire::hang)),
  DEADLOCK(Reach.SCENARIO, any -> true, Strike::deadlock),
  LOCK_TIMEOUT(Reach.SCENARIO, any -> true, Strike::lockTimeout);

  /** Faults that reach the whole rig come one at a time. The others overlap, also with those. */
  enum Reach {
    RIG,
    SCENARIO
  }

  interface Injection {
    /** Returns whether the fault has really hit work in flight. */
    boolean inject(Strike strike) throws Exception;
  }

  final Reach reach;
  final Predicate<Scenario> suits;
  final Injection injection;

  Fault(Reach reach, Predicate<Scenario> suits, Injection injection) {
    this.reach = reach;
    this.suits = suits;
    this.injection = injection;
  }

  private static Predicate<Scenario> on(Route route) {
    return scenario -> scenario.route() == route;
  }
}
