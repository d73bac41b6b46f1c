package dev.driftless.core;

import java.util.List;

/** What a pipeline offers its {@link ChangeDetector} during one run. For the detector's thread. */
public interface Run {

  String pipeline();

  /** The size of page that the destination asks for. */
  PageSize pageSize();

  /** Where the destination is, as {@link WriterSession#location()} gives it. */
  String destination();

  /** The pipeline's committed state. Spaces whose names start with a dot are the engine's. */
  StateView state();

  /**
   * Names every table that {@link #deliver} will bring. This is optional. It lets the destination
   * get ready, and makes a rule for any other table an error.
   */
  void announce(List<TableSchema> tables);

  /** Reads a stream from its checkpoint, and returns when all of it has been delivered. */
  void deliver(ChangeStream stream);

  /** Delivers whole tables, parents first, or the rest of a load that did not finish. */
  void load(List<? extends TableLoad> tables, LoadMode mode, int parallelism);

  /** Adds a line to the run's report. */
  void notice(String text);
}
