package dev.driftless.replication;

import static java.util.Objects.requireNonNull;

import dev.driftless.core.PassingFault;
import dev.driftless.core.SyncException;
import dev.driftless.transport.channel.Caller;
import dev.driftless.transport.channel.ChannelClient;
import dev.driftless.transport.channel.Key;
import dev.driftless.transport.wire.WireReader;
import dev.driftless.transport.wire.WireWriter;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A child's channel to its parent: where that is, and how far its clock is from ours. Thread-safe.
 */
final class ParentLine {
  private static final Pattern MACRO = Pattern.compile("\\$\\{([^}]*)}");
  private static final int TRIES = 4;

  /** A hello that takes longer on the way tells the parent's time too roughly. */
  private static final long ROUGH_MILLIS = 50;

  private final Site site;
  private final ChannelClient client;
  // Guarded by this.
  private final Set<Thread> callers = new HashSet<>();
  private boolean closed;

  private volatile String given;
  private volatile String current;
  private volatile Optional<String> registered;
  private volatile long offset;

  ParentLine(Site site, String url, Key key) {
    this.site = site;
    this.given = url;
    this.current = url;
    this.registered = registeredUrl();
    this.client =
        new ChannelClient(
            () -> resolve(current),
            () -> new Caller(site.settings.name(), key),
            site.settings.channel());
  }

  /** Refuses what could be no URL, whatever its macros stand for. */
  static String requireUrl(String url) {
    String text = url.strip();
    if (text.length() > 1000
        || !text.matches("(?i)(https?://|\\$\\{)[^\\s@]+")
        || MACRO.matcher(text).replaceAll("").contains("${")) {
      throw new IllegalArgumentException(
          "A node's URL starts with http:// or https://, has at most 1,000 characters and no space or user name, and closes each ${macro}");
    }
    return text;
  }

  private URI resolve(String url) {
    String resolved =
        MACRO
            .matcher(url)
            .replaceAll(
                macro -> {
                  String value = site.settings.macros().apply(macro.group(1));
                  if (value == null) {
                    throw new SyncException(
                        "The parent's URL has the macro "
                            + macro.group()
                            + ", for which macros(...) gives no value");
                  }
                  return Matcher.quoteReplacement(value.strip());
                });
    try {
      return new URI(resolved);
    } catch (URISyntaxException e) {
      throw new SyncException(
          "The parent's URL " + url + " does not resolve to a URL: " + e.getReason());
    }
  }

  private Optional<String> registeredUrl() {
    return site.knownSetup()
        .map(Setup::globalName)
        .flatMap(name -> site.node(name.substring(0, name.lastIndexOf('.'))))
        .flatMap(NodeInfo::url);
  }

  /** Goes by a URL that the host gives. */
  void moveTo(String url) {
    given = url;
    current = url;
  }

  /** Goes by the registry's URL from now on, if that has changed. */
  void followRegistry() {
    Optional<String> now = registeredUrl();
    if (registered.isPresent() && !now.equals(registered)) {
      current = now.orElse(current);
    }
    registered = now;
  }

  /** What turns a time of this node into one of its parent. */
  long offset() {
    return offset;
  }

  WireReader call(int kind, UnaryOperator<WireWriter> request) {
    byte[] body = request.apply(Encoding.begin().putByte(kind)).finishUncompressed();
    enter();
    try {
      return Encoding.open(client.call(body), site.settings.channel().maxBytes());
    } finally {
      leave();
    }
  }

  private synchronized void enter() {
    if (closed) {
      throw new SyncException("Node " + site.settings.name() + " is closed");
    }
    callers.add(Thread.currentThread());
  }

  private synchronized void leave() {
    callers.remove(Thread.currentThread());
    if (closed) {
      // The interrupt was for this call alone. It would harm the database's driver.
      Thread.interrupted();
    }
  }

  /** Gives up the calls that wait for the parent, and refuses further ones. */
  synchronized void close() {
    closed = true;
    callers.forEach(Thread::interrupt);
  }

  /** Tries the host's URL and the registry's in turn, and stays with the one that answers. */
  Protocol.Welcome hello(Protocol.Hello hello) {
    SyncException failure = null;
    for (int tries = 0; tries < TRIES; tries++) {
      try {
        return timed(hello, TRIES);
      } catch (SyncException e) {
        // What the parent says tells more than that another address is dead.
        failure =
            failure == null || (failure instanceof PassingFault && !(e instanceof PassingFault))
                ? e
                : failure;
        String other = current.equals(given) ? registered.orElse(given) : given;
        if (other.equals(current) && !(e instanceof PassingFault)) {
          break;
        }
        current = other;
      }
    }
    throw requireNonNull(failure);
  }

  /**
   * The parent read its clock between two readings of ours. The offset moves only as far as needed
   * to agree with that, so a slow request does no harm.
   */
  private Protocol.Welcome timed(Protocol.Hello hello, int tries) {
    long before = site.store.now();
    WireReader in = call(Protocol.HELLO, hello::write);
    long after = site.store.now();
    Protocol.Welcome welcome = Protocol.Welcome.read(in);
    long parent = in.nextLong();
    long worked = TimeUnit.NANOSECONDS.toMillis(in.nextLong());
    long known = offset;
    offset = Math.max(parent - after - 1, Math.min(offset, parent - before - worked + 2));
    return offset != known && after - before - worked > ROUGH_MILLIS && tries > 1
        ? timed(hello, tries - 1)
        : welcome;
  }
}
