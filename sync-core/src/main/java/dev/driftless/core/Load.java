package dev.driftless.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.driftless.core.internal.Scans;
import dev.driftless.core.internal.StoredRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Delivers whole tables, level by level of their foreign keys.
 *
 * <p>Split bounds are stored first. Each split is then a unit whose checkpoint says "done",
 * wherever a {@link SplitRunner} runs it. A row that may depend on another split waits in the state
 * store for a unit that closes the level. A replacement puts all its rows there, and one unit
 * publishes them.
 */
final class Load {
  static final String LOAD = ".load";

  private static final String BOUNDS = ".load.bounds";

  private final Attempt attempt;
  private final LoadPlan plan;
  private final Position progress;
  private final SplitCopier copier;

  Load(Attempt attempt, List<? extends TableLoad> sources, LoadMode mode) {
    if (mode != LoadMode.KEEP && attempt.keepsDeleted()) {
      throw new IllegalArgumentException("replacing() deletes rows, which keepDeleted() forbids");
    }
    this.attempt = attempt;
    this.plan = new LoadPlan(attempt, sources, mode);
    this.progress = progress(attempt.state());
    this.copier =
        new SplitCopier(
            attempt, sources::get, plan.shapes(), mode, progress.epoch(), OpenUnit.LastStep.NONE);
  }

  /** Has the fingerprint of an unfinished load as its checkpoint. */
  static Position progress(StateView state) {
    return Position.read(state, LOAD, "load");
  }

  /** Whether an unfinished load has delivered a split of this table. */
  static boolean hasStarted(StateView state, String table) {
    return progress(state).checkpoint() != null
        && state.scan(Split.DELIVERED, (table + "#").getBytes(UTF_8), 1).stream()
            .anyMatch(split -> new String(split.key(), UTF_8).startsWith(table + "#"));
  }

  void runOnThreads(int lanes) {
    run(SplitRunner.onThreads(attempt, copier, lanes));
  }

  void runOn(Cluster cluster, int tasks) {
    run(new ClusterRunner(attempt, plan, cluster, tasks));
  }

  private void run(SplitRunner runner) {
    Checkpoint fingerprint = plan.fingerprint();
    Set<String> done = delivered(fingerprint);
    Map<String, Rows> bounds = done.isEmpty() ? begin(fingerprint) : storedBounds();
    List<List<Split>> levels = plan.splits(bounds, done);
    attempt.tally().expect(plan.estimatedRows(flat(levels), bounds));
    if (plan.mode() == LoadMode.KEEP) {
      try {
        for (int level = 0; level < levels.size(); level++) {
          loadLevel(level, levels.get(level), runner);
        }
      } catch (SyncException e) {
        forgetStaleParents(done, e);
        throw e;
      }
      attempt.store(progress, null);
    } else if (attempt.sharesTransactions() && !bounds.isEmpty()) {
      runner.run(flat(levels).stream().map(List::of).toList());
      new Replacement(attempt, plan, progress).publishStaged();
    } else {
      new Replacement(attempt, plan, progress)
          .publishAtOnce(flat(plan.splits(bounds, Set.of())), copier);
    }
    attempt.tally().expect(-1);
  }

  private static List<Split> flat(List<List<Split>> levels) {
    return levels.stream().flatMap(List::stream).toList();
  }

  /** The ids of the splits that an unfinished load of the same plan has delivered. */
  private Set<String> delivered(Checkpoint fingerprint) {
    Set<String> done = new HashSet<>();
    if (fingerprint.equals(progress.checkpoint())) {
      Scans.forEach(
          attempt.state(),
          Split.DELIVERED,
          10_000,
          entry -> done.add(new String(entry.key(), UTF_8)));
    } else if (progress.checkpoint() != null) {
      attempt.notice(
          "The unfinished load was for other tables, columns or rules, so a new one began");
    }
    if (!done.isEmpty()) {
      attempt.tally().resumed();
    }
    return done;
  }

  private Map<String, Rows> begin(Checkpoint fingerprint) {
    Map<String, Rows> bounds = new HashMap<>();
    List<StateEntry> entries = new ArrayList<>();
    for (LoadPlan.Table table : plan.tables()) {
      if (!table.placement().oneUnit()) {
        Rows keys = table.source().bounds();
        if (table.shape().hidesValuesOf(keys)) {
          attempt.notice(
              "Table %s is loaded in one piece, as stored split bounds would show keys that its rules hide"
                  .formatted(table.name()));
        } else if (!keys.isEmpty()) {
          bounds.put(table.name(), keys);
          entries.add(new StateEntry(table.name().getBytes(UTF_8), StoredRows.encode(keys)));
        }
      }
    }
    try (OpenUnit unit = new OpenUnit(attempt, progress)) {
      Stream.of(BOUNDS, Split.DELIVERED, WaitingPages.SPACE, Ledger.SPACE)
          .forEach(unit.state()::clear);
      unit.state().put(BOUNDS, entries);
      for (LoadPlan.Table table : plan.tables()) {
        attempt.rejects().retireAll(table.name(), plan.purpose(), unit::state);
      }
      unit.commit(fingerprint, null);
    }
    return bounds;
  }

  private Map<String, Rows> storedBounds() {
    Map<String, Rows> bounds = new HashMap<>();
    Scans.forEach(
        attempt.state(),
        BOUNDS,
        100,
        entry -> bounds.put(new String(entry.key(), UTF_8), StoredRows.decode(entry.value())));
    return bounds;
  }

  private void loadLevel(int level, List<Split> splits, SplitRunner runner) {
    List<List<Split>> groups = new ArrayList<>();
    List<Split> onCycles = new ArrayList<>();
    for (Split split : splits) {
      if (plan.ancestors(split.name()).contains(split.name())) {
        onCycles.add(split);
      } else {
        groups.add(List.of(split));
      }
    }
    // Splits that refer to each other would wait for each other's locks.
    if (!onCycles.isEmpty()) {
      groups.add(0, onCycles);
    }
    runner.run(groups);
    if (WaitingPages.areDue(attempt.state(), level)) {
      WaitingPages.close(attempt, progress, Purpose.LOAD, (unit, seen) -> unit.commit());
    }
  }

  /**
   * The rows of a resumed load can refer to parents that are newer than the splits delivered
   * before. Unless those are read again, every further run would fail on the same rows.
   */
  private void forgetStaleParents(Set<String> done, SyncException failure) {
    Set<String> stale =
        attempt.tally().report(SyncReport.Outcome.FAILED).rejects().stream()
            .filter(Load::lacksParent)
            .map(Reject::table)
            .distinct()
            .flatMap(table -> plan.ancestors(table).stream())
            .collect(Collectors.toSet());
    List<byte[]> splits =
        done.stream()
            .filter(id -> stale.contains(id.substring(0, id.lastIndexOf('#'))))
            .map(id -> id.getBytes(UTF_8))
            .toList();
    if (splits.isEmpty() || failure instanceof PassingFault || !attempt.session().isIdempotent()) {
      return;
    }
    try (StateTransaction state = attempt.lease().begin()) {
      state.remove(Split.DELIVERED, splits);
      state.commit();
      attempt.notice(
          "Rows lack parents that may be newer than this load, so the next run reads %s again"
              .formatted(stale));
    } catch (RuntimeException alsoFailed) {
      failure.addSuppressed(alsoFailed);
    }
  }

  /** Some databases have one SQLState for all their constraints. */
  private static boolean lacksParent(Reject reject) {
    return reject.sqlState().equals("23503")
        || reject.reason().toLowerCase(Locale.ROOT).contains("foreign key");
  }
}
