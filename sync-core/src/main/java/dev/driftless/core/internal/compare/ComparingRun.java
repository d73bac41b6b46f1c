package dev.driftless.core.internal.compare;

import dev.driftless.core.Placement;
import dev.driftless.core.Row;
import dev.driftless.core.Run;
import dev.driftless.core.StateTransaction;
import dev.driftless.core.TableSchema;
import java.util.function.Consumer;

/** What the engine's {@link Run} also offers the library's own detectors that compare rows. */
public interface ComparingRun extends Run {
  Shaping shaping(TableSchema table);

  /** What the destination said about an announced table. */
  Placement placement(TableSchema table);

  /**
   * Whether all is to be sent again, since nothing has been committed in a stream after a resend.
   */
  boolean startsAnew(String stream);

  /** Whether rows and state commit as one. */
  boolean sharesTransactions();

  /** False only if no reject is stored. */
  boolean mayHaveRejects();

  /** Whether a reject is stored for the key of a row as it was sent. */
  boolean isRejected(Row sent);

  /** Commits a change of the state, between units. */
  void store(Consumer<StateTransaction> change);

  /** The run's log for a table as it is sent. */
  HashLog log(String prefix, TableSchema output);

  /** Like {@link #deliver}, for rows that are the net changes and have passed the rules. */
  void deliverShaped(String stream, Consumer<ShapedSink> body);
}
