package dev.driftless.replication;

import dev.driftless.core.PassingFault;
import dev.driftless.core.Pipeline;
import dev.driftless.core.PipelineBuilder;
import dev.driftless.core.SyncException;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * A child's rounds: it says hello, pushes its changes and pulls the rest. One round runs at a time.
 * Thread-safe.
 */
final class Uplink implements AutoCloseable {
  private static final int STARTS = 10;

  final ParentLine line;
  private final Site site;
  private final LocalChanges local;
  private final Adoption adoption;
  private final Push push;
  private final Pull pull;
  private final Pipeline up;
  private final Pipeline down;

  Uplink(Site site, Intake intake, ParentLine line, Adoption adoption) {
    this.site = site;
    this.local = intake.local();
    this.line = line;
    this.adoption = adoption;
    this.push = new Push(site, line);
    this.pull = new Pull(site, line, intake);
    this.up = pipeline("up").from(push).to(push).build();
    this.down = pipeline("down").from(pull).to(pull.writer()).build();
  }

  /** Each row of these pipelines is one request. */
  private PipelineBuilder pipeline(String way) {
    return Pipeline.named(site.settings.name() + " " + way)
        .pageSize(1, LogReader.REQUEST_BYTES)
        .retry(5, Duration.ofMillis(50));
  }

  /** Runs a round, and returns whether there is reason for another at once. */
  synchronized boolean round(boolean thorough) {
    for (int starts = 1; ; starts++) {
      try {
        return exchange(thorough && starts == 1);
      } catch (SyncException e) {
        if (starts == STARTS || !StartOver.caused(e)) {
          throw e;
        }
      }
    }
  }

  private boolean exchange(boolean thorough) {
    Head before = site.store.head();
    Protocol.Welcome welcome;
    try {
      welcome = hello(before.pulled);
    } finally {
      // A node that is cut off goes on logging, so that its queues stay short.
      site.knownSetup().ifPresent(setup -> local.capture(thorough));
    }
    Head head = site.store.head();
    if (head.pushed != before.pushed) {
      throw new StartOver("Another host has pushed meanwhile");
    }
    Recovery.align(site, line, head, welcome.received());
    long unsent =
        welcome.received() == head.last
            ? 0
            : site.store
                .log()
                .after(welcome.received())
                .filter(logged -> logged.isFor(Logged.PARENT))
                .mapToLong(logged -> logged.entry().count())
                .sum();
    if (welcome.received() != head.last) {
      push.aim(welcome.cursor(), head.last);
      up.runOnce();
    }
    if (head.last != head.pushed) {
      site.store.change(turn -> turn.head.pushed = Math.max(turn.head.pushed, head.last));
    }
    if (unsent == 0 && welcome.head() == head.pulled && !head.needsReload) {
      return false;
    }
    down.runOnce();
    long pulled = site.store.head().pulled;
    try {
      line.call(Protocol.CONFIRM, out -> out.putLong(pulled));
    } catch (PassingFault theNextHelloSaysTheSame) {
      // Nothing depends on it.
    }
    return pull.isBehind() || unsent >= site.self().recordsPerRequest();
  }

  private Protocol.Welcome hello(long pulled) {
    site.reread();
    Protocol.Welcome welcome =
        line.hello(
            new Protocol.Hello(site.settings.blind(), adoption.url(), adoption.digest(), pulled));
    welcome.tree().ifPresent(this::adopt);
    line.followRegistry();
    return welcome;
  }

  /** Logs what waits in the queues first, since a table that stops flowing up loses its queue. */
  private void adopt(Protocol.Tree tree) {
    if (site.knownSetup()
        .filter(known -> !known.plan().flows().equals(tree.plan().flows()))
        .isPresent()) {
      try {
        local.capture(false);
      } catch (PassingFault e) {
        throw e;
      } catch (SyncException | IllegalArgumentException aTableIsGone) {
        site.notice(
            "The root's tables have changed, and the last writes to the old ones could not be read. "
                + aTableIsGone.getMessage());
      }
    }
    adoption.adopt(tree);
  }

  /** Hands on a snapshot of the parent that has all which this node has logged so far. */
  synchronized void relaySnapshot(Consumer<Entry> pages) {
    round(false);
    long pulled = site.store.head().pulled;
    Protocol.Delivery delivery = null;
    do {
      Cursor cursor = delivery == null ? Cursor.after(pulled) : delivery.last().cursor();
      delivery = pull.ask(new Protocol.Ask(pulled, cursor, Protocol.Want.SNAPSHOT_TO_RELAY));
      if (cursor.snapshot() != 0 && cursor.snapshot() != delivery.last().cursor().snapshot()) {
        throw new StartOver("The parent has taken a new snapshot");
      }
      delivery.entries().stream().filter(entry -> !entry.table().isEmpty()).forEach(pages);
    } while (delivery.more());
  }

  @Override
  public void close() {
    line.close();
    try (pull;
        down) {
      up.close();
    }
  }
}
