package dev.driftless.core;

import dev.driftless.core.internal.Names;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A failure. Nothing that was committed is lost, and the next run goes on from there. */
public class SyncException extends RuntimeException {
  private final transient @Nullable SyncReport report;

  public SyncException(String message) {
    this(message, null, null);
  }

  public SyncException(String message, @Nullable Throwable cause) {
    this(message, cause, null);
  }

  SyncException(String message, @Nullable Throwable cause, @Nullable SyncReport report) {
    super(Names.oneLine(String.valueOf(message)), cause);
    this.report = report;
  }

  /** What the run had done. A failure outside any run has a report of nothing. */
  public SyncReport report() {
    return report != null
        ? report
        : new Tally("", Occasion.plain(0, Retries.NONE), false, p -> {})
            .report(SyncReport.Outcome.FAILED);
  }

  /** Lets an unchecked exception pass, and wraps a checked one. A failure of I/O is passing. */
  static RuntimeException unchecked(Exception e) {
    if (e instanceof RuntimeException unchecked) {
      return unchecked;
    }
    if (e instanceof InterruptedException) {
      Thread.currentThread().interrupt();
      return new SyncException("It was interrupted", e);
    }
    return e instanceof IOException
        ? new PassingFault(e.toString(), e)
        : new SyncException(e.toString(), e);
  }
}
