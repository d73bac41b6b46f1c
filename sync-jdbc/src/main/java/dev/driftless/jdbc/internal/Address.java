package dev.driftless.jdbc.internal;

import dev.driftless.core.PassingFault;
import dev.driftless.core.SyncException;
import dev.driftless.core.internal.cluster.Portable;
import dev.driftless.core.internal.cluster.Site;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.Timeouts;
import org.jspecify.annotations.Nullable;

/**
 * All that another process needs to connect to a database. Its text shows none of that.
 *
 * @param driver the name of the driver's class
 */
public record Address(
    String url, @Nullable String user, @Nullable String password, Timeouts timeouts, String driver)
    implements Portable<Database> {

  @Override
  public Database open(Site site) {
    return site.once(this, Database.class, this::connect, Database::close);
  }

  private Database connect() {
    try {
      // DriverManager has looked for drivers once, perhaps before a cluster added the job's jars.
      Class.forName(driver);
      return Database.connect(url, user, password, timeouts);
    } catch (ClassNotFoundException e) {
      throw new SyncException("A task lacks the JDBC driver " + driver + " on its class path", e);
    } catch (SyncException e) {
      // The run itself has connected, so the server may just have no connection to spare.
      throw new PassingFault("In a task: " + e.getMessage(), e);
    }
  }

  @Override
  public String toString() {
    return "a database of " + driver;
  }
}
