package dev.driftless.core;

import dev.driftless.core.internal.cluster.Portable;
import dev.driftless.core.internal.cluster.Site;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * What all tasks of a load need: its databases by name, its lease and its settings.
 *
 * @param rejected the run's bad rows so far
 */
record Shipment(
    String pipeline,
    List<Source> sources,
    LoadMode mode,
    Portable<BatchWriter> writer,
    Portable<Lease> lease,
    Map<String, TableRules> rules,
    PageSize pageSize,
    Retries retries,
    long errorBudget,
    long rejected)
    implements Serializable {

  /** A table as the run found it. */
  record Source(TableSchema schema, String definition, Portable<TableLoad> table)
      implements Serializable {

    TableLoad open(Site site) {
      TableLoad opened = table.open(site);
      if (!opened.definition().equals(definition)) {
        throw new SyncException(
            "A task finds the source's table %s with other columns than the run began with"
                .formatted(schema.name()));
      }
      return opened;
    }
  }

  /** An attempt that works under the run's lease. The caller closes only its session. */
  Attempt attempt(Site site) {
    BatchWriter opened = writer.open(site);
    StateStore store = opened.stateStore().orElseThrow();
    Settings settings =
        new Settings(
            pipeline,
            opened,
            store,
            rules,
            pageSize,
            false,
            errorBudget,
            retries,
            Duration.ZERO,
            progress -> {},
            false,
            false);
    Occasion occasion = Occasion.plain(errorBudget, retries);
    Tally tally = new Tally(pipeline, occasion, true, settings.listener());
    tally.add(new Counts(0, 0, 0, 0, rejected), "");
    return new Attempt(
        settings, occasion, store.view(pipeline), lease.open(site), tally, new Abort());
  }
}
