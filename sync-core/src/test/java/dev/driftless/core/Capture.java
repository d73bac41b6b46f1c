package dev.driftless.core;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** A detector that follows a feed, as one with triggers follows its queue. */
final class Capture implements ChangeDetector {
  final AtomicInteger opens = new AtomicInteger();
  final AtomicInteger looks = new AtomicInteger();
  volatile boolean installed;
  volatile long resends;
  private final Feed feed;

  Capture(Feed feed) {
    this.feed = feed;
  }

  @Override
  public void open(Run run) {
    opens.incrementAndGet();
    installed = true;
    resends = run.resends("people");
    do {
      run.deliver(feed);
      looks.incrementAndGet();
    } while (run.pause(Duration.ofMillis(5)));
  }

  @Override
  public boolean captures() {
    return true;
  }

  @Override
  public String strategy() {
    return "a capture";
  }

  @Override
  public List<String> tables() {
    return List.of("people", "pets");
  }

  @Override
  public void install(String pipeline) {
    installed = true;
  }

  @Override
  public void uninstall(String pipeline) {
    installed = false;
  }

  @Override
  public Optional<Backlog> backlog(
      String pipeline, Function<String, Optional<Checkpoint>> checkpoints) {
    int delivered = checkpoints.apply(feed.id()).map(at -> Integer.parseInt(at.text())).orElse(0);
    return Optional.of(new Backlog(feed.size() - delivered, Optional.empty()));
  }
}
