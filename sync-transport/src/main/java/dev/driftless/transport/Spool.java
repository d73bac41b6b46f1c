package dev.driftless.transport;

import dev.driftless.core.Backlog;
import dev.driftless.core.ChangeBatch;
import dev.driftless.core.ChangeDetector;
import dev.driftless.core.Checkpoint;
import dev.driftless.core.Dispatch;
import dev.driftless.core.Placement;
import dev.driftless.core.Purpose;
import dev.driftless.core.Receipt;
import dev.driftless.core.Run;
import dev.driftless.core.SyncException;
import dev.driftless.core.TableSchema;
import dev.driftless.core.Transport;
import dev.driftless.transport.channel.ChannelOptions;
import dev.driftless.transport.internal.Watch;
import dev.driftless.transport.internal.spool.Draining;
import dev.driftless.transport.internal.spool.Filler;
import dev.driftless.transport.internal.spool.Folder;
import dev.driftless.transport.internal.spool.LocalFeed;
import dev.driftless.transport.wire.WireReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A folder in which units wait on disk, so that a source is read once and released while the far
 * side is slow or down. One pipeline has it as its destination, and another as its source.
 *
 * <p>A unit is there whole or not at all, also after a crash. Units are delivered in order and then
 * removed, so a spool has one writer and one reader. A damaged or missing file stops that reader,
 * which names it. By default it holds 10 GiB, after compression. Thread-safe; it keeps no file
 * open, and needs no closing. Each setting returns a new object.
 */
public final class Spool implements Transport, ChangeDetector {
  private static final Duration POLL = Duration.ofMillis(50);

  private final Folder folder;
  private final long capacity;
  private final Duration longestWait;
  private final int maxBytes;
  private final boolean shared;
  private final Filler filler;

  private final Draining draining;

  private Spool(Folder folder, long capacity, Duration longestWait, int maxBytes, boolean shared) {
    this.shared = shared;
    this.folder = folder;
    this.capacity = capacity;
    this.longestWait = longestWait;
    this.maxBytes = maxBytes;
    this.filler = new Filler(folder, capacity, longestWait, maxBytes);
    this.draining = new Draining(feed(1), maxBytes, POLL);
  }

  /** The spool in a folder, which is created when it is first written to. */
  public static Spool in(Path folder) {
    return new Spool(
        new Folder(folder), 10L << 30, Duration.ofMinutes(1), WireReader.DEFAULT_LIMIT, false);
  }

  /** The most bytes of units on disk. The writer waits for room, and each unit must fit whole. */
  public Spool capacity(long bytes) {
    if (bytes < 4096) {
      throw new IllegalArgumentException(
          "A spool's capacity is at least 4,096 bytes, not " + bytes);
    }
    return new Spool(folder, bytes, longestWait, maxBytes, shared);
  }

  /** How long each try waits for room before it is a passing fault. The default is a minute. */
  public Spool waitWhenFull(Duration time) {
    return new Spool(folder, capacity, Watch.requireTimeout(time), maxBytes, shared);
  }

  /** The largest page, and so the largest row, before compression. The default is 64 MiB. */
  public Spool maxBytes(int bytes) {
    return new Spool(
        folder, capacity, longestWait, ChannelOptions.DEFAULT.maxBytes(bytes).maxBytes(), shared);
  }

  /**
   * Says that other pipelines write to the same tables at the far side. Rows that fail the writer's
   * filter are then left out, where they would otherwise be sent as deletions.
   */
  public Spool sharedTarget() {
    return new Spool(folder, capacity, longestWait, maxBytes, true);
  }

  /** The size of the units that wait. */
  public long bytes() {
    try {
      return folder.bytes();
    } catch (IOException e) {
      throw new SyncException("Cannot read " + destination() + ": " + e, e);
    }
  }

  /**
   * Moves the units that wait into another folder, to be carried to another machine. The pipeline
   * that applies them there notices a trip that is lost, repeated or out of order.
   */
  public void moveTo(Path other) {
    try {
      folder.moveTo(new Folder(other));
    } catch (IOException e) {
      throw new SyncException("Cannot move " + destination() + " to " + other + ": " + e, e);
    }
  }

  LocalFeed feed(int spools) {
    return new LocalFeed(folder, maxBytes, spools);
  }

  @Override
  public Receipt send(ChangeBatch batch) throws IOException {
    return send(batch, Dispatch.ALONE);
  }

  @Override
  public Receipt send(ChangeBatch batch, Dispatch dispatch) throws IOException {
    return filler.send(batch, dispatch);
  }

  /** A table whose key may repeat at the destination is one unit, so that that can tell. */
  @Override
  public List<Placement> prepare(List<TableSchema> tables, Purpose purpose, Dispatch dispatch)
      throws IOException {
    filler.prepare(tables, purpose, dispatch);
    return tables.stream()
        .map(
            table ->
                new Placement(
                    Set.of(), purpose == Purpose.LOAD && mayRepeat(table), false, List.of()))
        .toList();
  }

  /** Two texts can be one number or UUID in a target that the spool cannot see. */
  private static boolean mayRepeat(TableSchema table) {
    return !table.keyEnforced()
        || IntStream.of(table.keyPositions())
            .anyMatch(column -> table.columns().get(column).kind().isText());
  }

  /** A pipeline asks this only about a table that has a filter. */
  @Override
  public boolean isShared(TableSchema table, Dispatch dispatch) {
    return shared;
  }

  @Override
  public void filters(TableSchema table) {
    if (!shared) {
      filler.filters(table);
    }
  }

  @Override
  public boolean compares() {
    return true;
  }

  /** Splits that are written at once must fit together, so a small spool takes one at a time. */
  @Override
  public int parallelism() {
    return capacity >= 1L << 30 ? 2 : 1;
  }

  @Override
  public String destination() {
    return "the spool " + folder.path();
  }

  @Override
  public void open(Run run) {
    draining.open(run);
  }

  @Override
  public String strategy() {
    return draining.strategy();
  }

  @Override
  public boolean captures() {
    return draining.captures();
  }

  @Override
  public Optional<Backlog> backlog(
      String pipeline, Function<String, Optional<Checkpoint>> checkpoints) {
    return draining.backlog(pipeline, checkpoints);
  }
}
