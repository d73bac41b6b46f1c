package dev.driftless.core;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Finds what a pipeline has to deliver. A detector is an immutable value: what it must remember
 * goes into checkpoints and the state store. Only {@link #open} is needed.
 */
@FunctionalInterface
public interface ChangeDetector {

  /**
   * Does one run: opens the source, passes its streams to {@link Run#deliver} or its tables to
   * {@link Run#load}, and closes it again. After a {@link PassingFault} it is called anew.
   */
  void open(Run run) throws Exception;

  /** Whether this detector goes wrong if its checkpoints do not outlive the process. */
  default boolean needsState() {
    return true;
  }

  /** Names the way it detects. A pipeline refuses checkpoints that another strategy has stored. */
  default String strategy() {
    return "a custom detector";
  }

  /** The names of its tables, if it knows them without asking the source. */
  default List<String> tables() {
    return List.of();
  }

  /**
   * What tells each of its tables from any other, by the table's name, if it knows. A destination
   * gives the same {@linkplain WriterSession#addresses address} for the same table.
   */
  default Map<String, String> addresses() {
    return Map.of();
  }

  /**
   * Hears, before a run, that a table has another address than the state was made with. It throws
   * if it can tell that this is another source, and not the old one in a new place.
   */
  default void moved(Run run) {}

  /**
   * Whether the source records changes for it between runs. Such a detector follows its source when
   * started without a schedule, through {@link Run#pause}. It also keeps its checkpoints on a
   * resend, and goes by {@link Run#resends} instead.
   */
  default boolean captures() {
    return false;
  }

  /**
   * All rows that it stands for, if it can list them. Its pipeline can then verify and resync, and
   * remembers what it delivers to a destination that cannot be read back, or to any if it {@link
   * #captures}.
   */
  default Optional<Contents> contents() {
    return Optional.empty();
  }

  /** Sets up the capture for a pipeline, unless it is there. */
  default void install(String pipeline) {}

  /** Removes from the source all that belongs to a pipeline. */
  default void uninstall(String pipeline) {}

  /**
   * What waits in the source, if that is cheap to tell. It is asked from any thread.
   *
   * @param checkpoints gives the last checkpoint of a stream, by its id
   */
  default Optional<Backlog> backlog(
      String pipeline, Function<String, Optional<Checkpoint>> checkpoints) {
    return Optional.empty();
  }

  default ConnectionUse connectionUse() {
    return ConnectionUse.NONE;
  }
}
