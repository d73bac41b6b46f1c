package dev.driftless.benchmarks.child;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Many short times, for their percentiles. */
final class Timings {
  private final List<Long> nanos = new ArrayList<>();

  void add(long time) {
    nanos.add(time);
  }

  /** The nearest-rank percentile, in milliseconds. */
  double percentile(int percent) {
    Collections.sort(nanos);
    return nanos.get((nanos.size() * percent + 99) / 100 - 1) / 1e6;
  }
}
