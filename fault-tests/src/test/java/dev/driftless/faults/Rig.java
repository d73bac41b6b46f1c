package dev.driftless.faults;

import static java.util.stream.Collectors.joining;

import dev.driftless.testkit.TestDatabase;
import dev.driftless.transport.channel.Key;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;

/**
 * A source server, a target server, a receiver, and two hosts that race for every pipeline. All
 * that the children say to a server or to each other goes through a link.
 */
final class Rig implements AutoCloseable {
  final List<Scenario> scenarios;
  final Journal journal;
  final Traps traps = new Traps();
  final List<Child> hosts = new ArrayList<>();
  final List<Link> links = new ArrayList<>();
  Site source;
  Site target;
  Audit audit;
  Writers writers;
  SmallDisk disk;
  Child receiver;
  Link http;

  private final Deque<AutoCloseable> parts = new ConcurrentLinkedDeque<>();
  private volatile CompletableFuture<String> receiverPort;

  Rig(String name, List<Scenario> scenarios) throws IOException {
    this.scenarios = scenarios;
    journal = own(new Journal(name));
  }

  /** The folder is made readable for all, as PostgreSQL may run as another user. */
  void start(Flavor from, Flavor to, Class<? extends Host> main, Path folder) throws IOException {
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    disk = own(new SmallDisk(folder.resolve("spools")));
    receiver = new Child("receiver", Receiver.class, clock(folder), disk, journal);
    hosts.add(new Child("host 1", main, clock(folder), disk, journal));
    hosts.add(new Child("host 2", main, clock(folder), disk, journal));
    Threads.together(
        List.of(
            () -> source = own(new Site(from, clock(folder), folder, scenarios)),
            () -> target = own(new Site(to, clock(folder), folder, scenarios))));
    writers = new Writers(source, scenarios);
    audit = new Audit(target, scenarios);
    http = link(new Link(() -> Integer.parseInt(receiverPort.join()), any -> Link.Watcher.NONE));
    connect(Side.SOURCE);
    connect(Side.TARGET);
    tell("SCENARIOS", scenarios.stream().map(Scenario::toString).collect(joining(",")));
    tell("SPOOLS", disk.folder.toString());
    tell("RECEIVER", "http://" + http.address());
    tell("KEY", Key.generate());
    for (Child child : children()) {
      start(own(child));
    }
  }

  private void connect(Side side) throws IOException {
    TestDatabase database = site(side).database;
    Link link = link(new Link(database::port, wire -> new SqlWatcher(this, side, wire)));
    String url = database.url().replace(database.host() + ":" + database.port(), link.address());
    tell(side + "_URL", url);
    tell(side + "_USER", database.user());
    tell(side + "_PASSWORD", database.password());
  }

  private void tell(String variable, String value) {
    children().forEach(child -> child.environment.put(variable, value));
  }

  void start(Child child) throws IOException {
    if (child.equals(receiver)) {
      receiverPort = receiver.expect("^port = (\\d+)", Duration.ofHours(1));
    }
    child.start();
  }

  Site site(Side side) {
    return side == Side.SOURCE ? source : target;
  }

  List<Child> children() {
    return List.of(receiver, hosts.get(0), hosts.get(1));
  }

  /** The next line of either host that matches. It is null if none comes in time. */
  CompletableFuture<String> expect(String regex, Duration time) {
    return hosts.get(0).expect(regex, time).applyToEither(hosts.get(1).expect(regex, time), s -> s);
  }

  private FakeClock clock(Path folder) throws IOException {
    return own(new FakeClock(folder.resolve("clock-" + UUID.randomUUID())));
  }

  private Link link(Link link) {
    links.add(link);
    return own(link);
  }

  private <T extends AutoCloseable> T own(T part) {
    parts.push(part);
    return part;
  }

  @Override
  public void close() throws Exception {
    for (AutoCloseable part : parts) {
      part.close();
    }
  }
}
