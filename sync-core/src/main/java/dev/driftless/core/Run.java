package dev.driftless.core;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What a pipeline offers its {@link ChangeDetector} during one run. For the detector's thread. */
public interface Run {

  String pipeline();

  /** The size of page that the destination asks for. */
  PageSize pageSize();

  /** Where the destination is, as {@link WriterSession#location()} gives it. */
  String destination();

  /** The pipeline's committed state. Spaces whose names start with a dot are the engine's. */
  StateView state();

  /** The last checkpoint that a stream has committed. */
  Optional<Checkpoint> checkpoint(String stream);

  /** What a stream last {@linkplain ChangeSink#attach attached} to a checkpoint. */
  Optional<byte[]> attachment(String stream);

  /** The columns of a table that the rules need. A stream's rows may have NULL in the others. */
  TableSchema wanted(TableSchema table);

  /** The columns that have to be read to tell which keys the destination should have. */
  TableSchema wantedKeys(TableSchema table);

  /** Changes when the table's rows would reach the destination in another shape than before. */
  String shape(TableSchema table);

  /** Changes only when the rules would send other keys than before. */
  String keyShape(TableSchema table);

  /**
   * Whether another pipeline follows changes into the table's target. A row that fails this one's
   * filter may be the other's then, and must not be deleted. To be asked between units.
   */
  boolean isShared(TableSchema table);

  /** Whether an unfinished load has delivered some of a table, and so all of its parents. */
  boolean hasStartedLoading(TableSchema table);

  /** Rises each time that a table is to be sent again. */
  long resends(String table);

  /** Whether the pipeline sends no deletions. */
  boolean keepsDeleted();

  /** Whether a probe decides if there is a next run. */
  boolean isGuarded();

  /** Asks for a run from this time on, even if the probe sees no change. */
  void dueAgain(Instant at);

  /**
   * Says that all there is has been delivered, and waits before the detector looks again.
   *
   * @return false, at once, if the run is to end instead, as it is unless it follows its source
   */
  boolean pause(Duration time);

  /** Throws if the run has been stopped. */
  void requireRunning();

  /**
   * Names every table that {@link #deliver} will bring. This is optional. It lets the destination
   * get ready, and makes a rule for any other table an error.
   */
  void announce(List<TableSchema> tables);

  /** Reads a stream from its checkpoint, and returns when all of it has been delivered. */
  void deliver(ChangeStream stream);

  /** Delivers whole tables, parents first, or the rest of a load that did not finish. */
  void load(List<? extends TableLoad> tables, LoadMode mode, int parallelism);

  /** The same in so many tasks of a cluster. Only the library's own tables can travel there. */
  void load(List<? extends TableLoad> tables, LoadMode mode, Cluster cluster, int tasks);

  /** Adds a line to the run's report. */
  void notice(String text);
}
