package dev.driftless.core;

import static java.util.Objects.requireNonNull;

import dev.driftless.core.internal.cluster.ClusterLoader;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Builds a {@link Pipeline}. It needs a source and a destination. For one thread. */
public final class PipelineBuilder {
  private final String name;
  private final Map<String, TableRules> rules = new LinkedHashMap<>();
  private @Nullable ChangeDetector detector;
  private @Nullable Supplier<BatchWriter> destination;
  private @Nullable StateStore store;
  private @Nullable ProbeWatch probe;
  private @Nullable Schedule schedule;
  private @Nullable PageSize pageSize;
  private boolean keepDeleted;
  private long continueOnErrors;
  private Retries retries = Retries.DEFAULT;
  private Duration leaseTerm = Duration.ofSeconds(15);
  private Consumer<Progress> listener = progress -> {};

  PipelineBuilder(String name) {
    if (name.isBlank() || name.length() > 100 || name.chars().anyMatch(Character::isISOControl)) {
      throw new IllegalArgumentException(
          "A pipeline's name has 1 to 100 characters, and no control character");
    }
    this.name = name;
  }

  public PipelineBuilder from(ChangeDetector source) {
    refuseSecond(detector, "source");
    detector = requireNonNull(source);
    return this;
  }

  public PipelineBuilder to(BatchWriter writer) {
    requireNonNull(writer);
    return destination(() -> writer);
  }

  public PipelineBuilder to(Transport transport) {
    requireNonNull(transport);
    return destination(() -> new TransportWriter(transport, retries, name));
  }

  /**
   * Hands each row and {@linkplain Row#isDeletion() deletion} to a consumer, one at a time, on a
   * thread of the pipeline. After a failure, rows of the unfinished unit come again.
   */
  public PipelineBuilder toRows(Consumer<Row> consumer) {
    requireNonNull(consumer);
    return destination(() -> new ConsumerWriter(consumer));
  }

  private PipelineBuilder destination(Supplier<BatchWriter> writer) {
    refuseSecond(destination, "destination");
    destination = writer;
    return this;
  }

  private void refuseSecond(@Nullable Object first, String what) {
    if (first != null) {
      throw new IllegalStateException("Pipeline " + name + " has a " + what + " already");
    }
  }

  /** Runs only when a probe's value has changed. */
  public PipelineBuilder when(Probe changed) {
    refuseSecond(probe, "probe");
    probe = new ProbeWatch(changed, name);
    return this;
  }

  /** When to run once it is {@linkplain Pipeline#start() started}. */
  public PipelineBuilder schedule(Schedule when) {
    refuseSecond(schedule, "schedule");
    schedule = requireNonNull(when);
    return this;
  }

  /**
   * Runs the host's own job in place of a source and a destination, with the pipeline's probe,
   * schedule, lease and controls. An exception from it fails the run.
   */
  public PipelineBuilder job(Runnable job) {
    return from(new HostJob(job)).toRows(row -> {});
  }

  /** Where to keep state, for a destination that does not keep it itself. */
  public PipelineBuilder state(StateStore stateStore) {
    store = requireNonNull(stateStore);
    return this;
  }

  /** Adds rules for one source table, as in {@code table("users", t -> t.exclude("password"))}. */
  public PipelineBuilder table(String table, UnaryOperator<TableRules> add) {
    rules.put(table, requireNonNull(add.apply(rules.getOrDefault(table, TableRules.NONE))));
    return this;
  }

  /** Tolerates so many bad rows in a run, and fails it at the next. The default is 0. */
  public PipelineBuilder continueOnErrors(long badRows) {
    if (badRows < 0) {
      throw new IllegalArgumentException("continueOnErrors must be at least 0, not " + badRows);
    }
    continueOnErrors = badRows;
    return this;
  }

  /** Sends no deletions, for rows that were deleted or that left a filter. */
  public PipelineBuilder keepDeleted() {
    keepDeleted = true;
    return this;
  }

  /** The size of a batch. The default is the writer's, or else {@link PageSize#DEFAULT}. */
  public PipelineBuilder pageSize(int rows, int bytes) {
    pageSize = new PageSize(rows, bytes);
    return this;
  }

  /**
   * How often to try after passing faults, and the first wait, which then doubles. The default is 5
   * attempts and 200 ms. A run that commits rows in between gets further attempts.
   */
  public PipelineBuilder retry(int attempts, Duration firstWait) {
    retries = new Retries(attempts, firstWait);
    return this;
  }

  /** How long another host waits before it takes over from a dead one. The default is 15 s. */
  public PipelineBuilder lease(Duration term) {
    if (term.compareTo(Duration.ofSeconds(1)) < 0) {
      throw new IllegalArgumentException("A lease lasts at least a second, not " + term);
    }
    leaseTerm = term;
    return this;
  }

  /** Hears of each page, one at a time, on a thread of the pipeline, which waits for it. */
  public PipelineBuilder onProgress(Consumer<Progress> progress) {
    listener = listener.andThen(progress);
    return this;
  }

  /** Checks the settings. It touches no database. */
  public Pipeline build() {
    if (detector == null || destination == null) {
      throw new IllegalStateException(
          "Pipeline "
              + name
              + " needs "
              + (detector == null ? "from(...)" : "to(...) or toRows(...)"));
    }
    BatchWriter writer = requireNonNull(destination.get());
    StateStore own = writer.stateStore().orElse(null);
    if (own != null && store != null) {
      throw new IllegalStateException(
          "Pipeline "
              + name
              + " keeps its state in its target, so that it commits with the rows. Remove state(...)");
    }
    if (own == null && store == null && (detector.needsState() || probe != null)) {
      throw new IllegalStateException(
          "Pipeline "
              + name
              + " must remember how far it has come. Add state(StateStore.directory(path))");
    }
    Settings settings =
        new Settings(
            name,
            writer,
            own != null ? own : store,
            Map.copyOf(rules),
            pageSize != null ? pageSize : writer.pageSize(),
            keepDeleted,
            continueOnErrors,
            retries,
            leaseTerm,
            listener,
            (own != null || store != null) && detector.contents().isPresent(),
            detector.captures());
    if (detector instanceof ClusterLoader loader && loader.loadsOnCluster()) {
      ClusterRunner.check(settings);
    }
    return new Pipeline(settings, detector, probe, schedule);
  }
}
