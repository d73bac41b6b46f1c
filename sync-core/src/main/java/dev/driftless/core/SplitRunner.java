package dev.driftless.core;

import java.util.List;

/** Where the splits of a load run: on this process's threads, or on a {@link Cluster}. */
interface SplitRunner {
  /**
   * Delivers groups of splits, several at once, and returns when all have been delivered. The
   * splits of one group must not run side by side. If it throws, no split commits afterwards.
   */
  void run(List<List<Split>> groups);

  static SplitRunner onThreads(Attempt attempt, SplitCopier copier, int lanes) {
    return groups -> Lane.run(attempt, groups.stream().map(copier::delivery).toList(), lanes);
  }
}
