package dev.driftless.replication;

import static java.util.Objects.requireNonNull;

import dev.driftless.core.SyncException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A parent's side of the link to one child. It answers one request at a time. Thread-safe. */
final class Downlink implements AutoCloseable {
  private final Site site;
  private final Intake intake;
  private final @Nullable Uplink uplink;
  private final String name;
  private final Inbox inbox;
  private final LogReader reader;
  private @Nullable ChildSnapshot snapshot;
  private boolean relayed;

  Downlink(Site site, Intake intake, @Nullable Uplink uplink, String name) {
    this.site = site;
    this.intake = intake;
    this.uplink = uplink;
    this.name = name;
    this.inbox = new Inbox(site.settings.channel().maxBytes());
    this.reader =
        new LogReader(
            site.store.log(),
            logged -> logged.isFor(name) && site.setup().plan().goesDown(logged.entry().table()));
  }

  private Link link() {
    return Link.read(site.store.view, name);
  }

  synchronized Protocol.Welcome hello(
      NodeInfo child, Protocol.Hello hello, Function<Long, Optional<Protocol.Tree>> tree) {
    if (child.blind() != hello.blind() || !child.url().equals(hello.url())) {
      site.store.change(
          turn ->
              site.registry.update(
                  turn, child.id(), known -> known.reporting(hello.url(), hello.blind())));
    }
    intake.local().capture(false);
    long received = link().received;
    confirm(child, hello.pulled());
    return new Protocol.Welcome(
        received, inbox.cursor(received), site.store.head().last, tree.apply(hello.digest()));
  }

  synchronized void confirm(NodeInfo child, long pulled) {
    if (snapshot != null && snapshot.isSent() && snapshot.position <= pulled) {
      dropSnapshot();
    }
    seen(child, link().received, pulled);
  }

  private void seen(NodeInfo child, long received, long pulled) {
    site.registry.note(child, new Registry.Contact(System.currentTimeMillis(), received, pulled));
  }

  synchronized void rewind(NodeInfo child, Protocol.Rewind rewind) {
    boolean moved =
        site.store.take(
            turn -> {
              Link link = turn.link(name);
              if (link.received != rewind.from()) {
                return false;
              }
              link.received = rewind.to();
              link.reloadAt = turn.mark();
              if (rewind.childRestored()) {
                link.restoredAt = link.reloadAt;
              } else {
                link.lostAt = link.reloadAt;
              }
              return true;
            });
    if (moved) {
      close();
      site.notice(
          rewind.childRestored()
              ? "Child " + child.globalName() + " has been restored from a backup, and will reload"
              : "This node has been restored from a backup. Child "
                  + child.globalName()
                  + " sends its rows again");
    }
  }

  /** Takes entries if they follow those it has, and returns how far it has them. */
  synchronized Cursor push(NodeInfo child, Cursor after, List<Entry> entries) {
    long received = link().received;
    long records = entries.stream().mapToLong(Entry::count).sum();
    if (records > child.recordsPerRequest()
        || entries.stream()
            .anyMatch(entry -> entry.count() < 0 || entry.cursor().snapshot() != 0)) {
      throw new SyncException(
          "A request of %s may have %s records, and this has %s"
              .formatted(child.globalName(), child.recordsPerRequest(), records));
    }
    if (inbox.cursor(received).equals(after)) {
      inbox.take(received, entries, parcel -> intake.fromChild(child, parcel));
      received = link().received;
      seen(child, received, site.registry.contact(child).sent());
    }
    return inbox.cursor(received);
  }

  synchronized Protocol.Delivery pull(NodeInfo child, Protocol.Ask ask) {
    Head head = site.store.head();
    Link link = link();
    long least = Math.max(head.resetAt, link.reloadAt);
    Cursor cursor = ask.cursor();
    boolean resumes = snapshot != null && snapshot.isAt(cursor);
    if (ask.want() == Protocol.Want.CHANGES
        && !resumes
        && ask.pulled() >= least
        && site.store.log().continues(ask.pulled(), head)
        && cursor.snapshot() == 0) {
      ChildView view = new ChildView(site, child, link, new Kept(site.store.view, name));
      List<Entry> entries =
          reader.read(cursor, head.last, child.recordsPerRequest(), view::ofChanges);
      return new Protocol.Delivery(
          entries, !entries.get(entries.size() - 1).cursor().equals(Cursor.after(head.last)));
    }
    boolean relay = ask.want() == Protocol.Want.SNAPSHOT_TO_RELAY;
    ChildSnapshot known = snapshot;
    // One that was not begun is good too, since its first request may have timed out while it was
    // taken.
    if (known == null
        || known.position < least
        || (!resumes
            && (relay != relayed
                || known.received != link.received
                || known.position < ask.pulled()
                || !site.store.log().continues(known.position, head)))) {
      dropSnapshot();
      known = take(child, relay || !child.blind());
      snapshot = known;
      relayed = relay;
    }
    List<Entry> entries = known.read(cursor, child.recordsPerRequest());
    return new Protocol.Delivery(
        entries,
        !entries.get(entries.size() - 1).ends()
            || (!relay && known.position != site.store.head().last));
  }

  private ChildSnapshot take(NodeInfo child, boolean withRows) {
    long position = site.store.head().last;
    Link link = link();
    return ChildSnapshot.take(site, child, position, link, withRows ? this::readRows : pages -> {});
  }

  private void readRows(Consumer<Entry> pages) {
    if (site.settings.blind()) {
      requireNonNull(uplink).relaySnapshot(pages);
    } else {
      ChildSnapshot.readTables(site, pages);
    }
    if (!site.settings.filters().isEmpty()) {
      // The child may now get a row whose insert is yet to be logged, with values that fail its
      // filter.
      if (site.settings.blind()) {
        requireNonNull(uplink).round(false);
      } else {
        intake.local().capture(false);
      }
      site.store.change(turn -> turn.link(name).snapshotEnd = turn.head.last);
    }
  }

  private void dropSnapshot() {
    if (snapshot != null) {
      snapshot.close();
      snapshot = null;
    }
  }

  @Override
  public synchronized void close() {
    dropSnapshot();
    inbox.close();
  }
}
