package dev.driftless.transport.internal.spool;

import dev.driftless.core.Dispatch;
import dev.driftless.core.Run;
import dev.driftless.core.TableSchema;
import dev.driftless.transport.internal.Exposure;
import dev.driftless.transport.internal.Link;
import dev.driftless.transport.internal.Op;
import dev.driftless.transport.wire.WireReader;
import dev.driftless.transport.wire.WireWriter;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Reads the spool that a receiver serves. Thread-safe. */
public final class RemoteFeed extends Feed {
  private final Link link;
  private final Exposure exposure;
  private final Map<String, String> spellings = new ConcurrentHashMap<>();
  private final @Nullable Run run;

  public RemoteFeed(Link link, Exposure exposure) {
    this(link, exposure, null);
  }

  private RemoteFeed(Link link, Exposure exposure, @Nullable Run run) {
    this.link = link;
    this.exposure = exposure;
    this.run = run;
  }

  @Override
  Feed during(Run current) {
    return new RemoteFeed(link, exposure, current);
  }

  /** Outside a run, as for a status, it does not wait for a turn. */
  private WireReader call(WireWriter request) {
    Run current = run;
    return current == null
        ? link.callAtOnce(request.finish())
        : link.call(request.finish(), time -> pause(time, current));
  }

  private static void pause(Duration time, Run run) {
    long end = System.nanoTime() + time.toNanos();
    for (long left = time.toNanos(); left > 0; left = end - System.nanoTime()) {
      run.requireRunning();
      Dispatch.ALONE.pause(Duration.ofNanos(Math.min(left, 50_000_000)));
    }
  }

  @Override
  Optional<Head> head() {
    WireReader in = call(new WireWriter().putByte(Op.HEAD));
    return in.nextList(() -> named(Head.next(in))).stream().findFirst();
  }

  @Override
  Portion fetch(String spool, Place delivered, Cursor from) {
    Portion portion =
        Portion.next(
            call(from.putIn(delivered.putIn(new WireWriter().putByte(Op.FETCH).putString(spool)))));
    return new Portion(named(portion.head()), portion.pieces(), portion.next());
  }

  private Head named(Head head) {
    return head.naming(Set.copyOf(exposure.tables()));
  }

  @Override
  String nameOf(long unit) {
    return Folder.fileName(unit) + " of the receiver";
  }

  @Override
  TableSchema admit(TableSchema table) {
    return exposure.admit(table, spellings);
  }
}
