package dev.driftless.agent;

import dev.driftless.agent.config.Secrets;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.temporal.ChronoUnit;
import java.util.logging.Formatter;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;

/** Writes the log of the library and the drivers to standard error, without secrets. */
final class Logs extends Handler {
  /** Held here, since a logger that is collected forgets its level. */
  private static final Logger OWN = Logger.getLogger("dev.driftless");

  private final Formatter formatter = new SimpleFormatter();
  private final Screen screen;
  private final Secrets secrets;

  private Logs(Screen screen, Secrets secrets) {
    this.screen = screen;
    this.secrets = secrets;
  }

  static void install(Screen screen, Secrets secrets) {
    LogManager.getLogManager().reset();
    Logger root = Logger.getLogger("");
    root.addHandler(new Logs(screen, secrets));
    root.setLevel(Level.WARNING);
    OWN.setLevel(Level.INFO);
  }

  /** The drivers' own details stay off, as they can quote rows. */
  static void beVerbose() {
    OWN.setLevel(Level.FINE);
  }

  @Override
  public void publish(LogRecord record) {
    Throwable thrown = record.getThrown();
    screen.warn(
        record.getInstant().truncatedTo(ChronoUnit.SECONDS)
            + " "
            + record.getLevel().getName()
            + " "
            + secrets.hide(formatter.formatMessage(record))
            + (thrown == null ? "" : ": " + secrets.hide(thrown)));
    if (thrown != null && OWN.isLoggable(Level.FINE)) {
      StringWriter trace = new StringWriter();
      thrown.printStackTrace(new PrintWriter(trace));
      secrets.hide(trace.toString()).lines().forEach(screen::warn);
    }
  }

  @Override
  public void flush() {}

  @Override
  public void close() {}
}
