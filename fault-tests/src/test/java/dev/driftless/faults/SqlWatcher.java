package dev.driftless.faults;

import static java.util.stream.Collectors.joining;

import dev.driftless.faults.Traps.Moment;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads along on one connection to a database, and shows the traps each moment of its writes. */
final class SqlWatcher implements Link.Watcher {
  private static final String NAME =
      Scenario.ALL.stream().map(Scenario::toString).collect(joining("|", "(", ")"));
  private static final String WRITE = "(?:INSERT INTO|UPDATE|DELETE (?:t )?FROM|COPY|INTO TABLE) ";
  private static final Pattern ANNOUNCEMENT = Pattern.compile("SELECT 'driftless-" + NAME);
  private static final Pattern ROWS = Pattern.compile(WRITE + "\\S*[\"`]" + NAME);

  /** A checkpoint or an acknowledgement, and not just a lease. */
  private static final Pattern STATE = Pattern.compile(WRITE + "\\S*driftless_(?!pipeline)");

  /** PostgreSQL's driver gives a statement a name, and then sends only that. */
  private static final Pattern PREPARED = Pattern.compile("(S_\\d+)\0([^\0]*)");

  private final Rig rig;
  private final Side side;

  private final Link.Wire wire;
  private final Map<String, String> prepared = new HashMap<>();
  private Child child;
  private String scenario = "";
  private boolean written;
  private volatile boolean committing;

  SqlWatcher(Rig rig, Side side, Link.Wire wire) {
    this.rig = rig;
    this.side = side;

    this.wire = wire;
  }

  @Override
  public void hear(String message, boolean fromClient) {
    if (fromClient) {
      hear(spelledOut(message));
    } else if (committing) {
      committing = false;
      show(Moment.AFTER_COMMIT);
    }
  }

  private void hear(String sql) {
    if (child == null) {
      child =
          rig.children().stream().filter(one -> sql.contains("I am " + one)).findAny().orElse(null);
    } else if (sql.endsWith("\3COMMIT") || sql.contains("\0COMMIT\0")) {
      if (written) {
        show(Moment.BEFORE_COMMIT);
      }
      committing = written;
      written = false;
    } else if (sql.endsWith("\3ROLLBACK") || sql.contains("\0ROLLBACK\0")) {
      written = false;
    } else if (written) {
      show(Moment.WRITING);
    } else {
      Matcher name = (side == Side.SOURCE ? ANNOUNCEMENT : ROWS).matcher(sql);
      boolean named = name.find();
      scenario = named ? name.group(1) : scenario;
      written = side == Side.SOURCE ? STATE.matcher(sql).find() : named;
    }
  }

  private String spelledOut(String message) {
    StringBuilder sql = new StringBuilder(message);
    for (Matcher use = PREPARED.matcher(message); message.contains("S_") && use.find(); ) {
      prepared.putIfAbsent(use.group(1), use.group(2));
      sql.append('\0').append(prepared.get(use.group(1))).append('\0');
    }
    return sql.toString();
  }

  private void show(Moment moment) {
    rig.traps.pass(new Traps.Held(scenario, side, moment, child, wire, new CompletableFuture<>()));
  }
}
