package dev.driftless.core;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** The one unit in which a load replaces the rows of all its tables, and ends. */
record Replacement(Attempt attempt, LoadPlan plan, Position progress) {

  /** Takes the pages that the splits have staged. */
  void publishStaged() {
    WaitingPages.close(
        attempt,
        progress,
        Purpose.REPLACE,
        (unit, seen) -> {
          emptyPages(seen).forEach(page -> unit.write(page, Purpose.REPLACE));
          unit.commit(null, null);
        });
  }

  /** For small tables, and for a destination that has nowhere to keep pages out of sight. */
  void publishAtOnce(List<Split> splits, SplitCopier copier) {
    Lane.Reading reading =
        lane -> {
          Set<String> seen = new HashSet<>();
          Consumer<Rows> pages =
              page -> {
                seen.add(page.schema().name());
                lane.put(progress, page.byteCount(), unit -> unit.write(page, Purpose.REPLACE));
              };
          splits.forEach(split -> copier.read(split, pages));
          emptyPages(seen).forEach(pages);
          lane.end(progress, unit -> unit.commit(null, null));
        };
    Lane.run(attempt, List.of(reading), 1);
  }

  /** An empty page for each table that had no rows, so that it is replaced too. */
  private List<Rows> emptyPages(Set<String> seen) {
    List<Rows> pages = new ArrayList<>();
    for (LoadPlan.Table table : plan.tables()) {
      if (seen.contains(table.name())) {
        continue;
      }
      if (plan.mode() == LoadMode.REPLACE && !table.placement().empty()) {
        throw new SyncException(
            "The source has no rows for %s, so replacing would empty it. If that is meant, add evenIfEmpty()"
                .formatted(table.name()));
      }
      pages.add(Rows.of(table.shape().output(), List.of()));
    }
    return pages;
  }
}
