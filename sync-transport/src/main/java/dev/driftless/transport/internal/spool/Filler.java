package dev.driftless.transport.internal.spool;

import static java.util.Objects.requireNonNull;

import dev.driftless.core.ChangeBatch;
import dev.driftless.core.Dispatch;
import dev.driftless.core.Purpose;
import dev.driftless.core.Receipt;
import dev.driftless.core.TableSchema;
import dev.driftless.core.internal.Digests;
import dev.driftless.core.internal.directory.Disk;
import dev.driftless.transport.internal.Batches;
import dev.driftless.transport.internal.Outline;
import dev.driftless.transport.wire.WireWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Writes units to a spool. Thread-safe; each stream has one unit open at a time. */
public final class Filler {
  /** A unit's last record and the offset after it, roughly, which count against the capacity. */
  private static final int LABEL_BYTES = 1024;

  /** The streams of a pipeline's latest epoch. */
  private record Epoch(long number, Map<String, Draft> drafts) {}

  /** A stream's place, and its unit in the making. No file stays open between batches. */
  private static final class Draft {
    final long epoch;
    long next;
    @Nullable Path file;
    long length = UnitFile.FIRST_RECORD;
    long rows;
    Outline outline = new Outline();
    final Set<String> deleting = new TreeSet<>();

    Draft(long epoch, long next) {
      this.epoch = epoch;
      this.next = next;
    }
  }

  private final Folder folder;
  private final Room room;
  private final int maxBytes;
  private final Map<String, Epoch> epochs = new HashMap<>();
  private final Set<String> announced = ConcurrentHashMap.newKeySet();
  private final Set<String> filtered = ConcurrentHashMap.newKeySet();

  public Filler(Folder folder, long capacity, Duration longestWait, int maxBytes) {
    this.folder = folder;
    this.room = new Room(folder, capacity, longestWait);
    this.maxBytes = maxBytes;
  }

  /** A load starts with a unit of no batches, so that its empty tables are heard of too. */
  public void prepare(List<TableSchema> tables, Purpose purpose, Dispatch dispatch)
      throws IOException {
    if (purpose == Purpose.LOAD && !tables.isEmpty()) {
      Draft draft = new Draft(0, 0);
      draft.outline = new Outline(tables, purpose);
      draftsOf(dispatch, Long.MIN_VALUE);
      room.await(LABEL_BYTES, LABEL_BYTES, dispatch);
      publish(draft, newPart(dispatch), dispatch);
    } else if (!announced.containsAll(tables.stream().map(TableSchema::name).toList())) {
      folder.change(Filler::newHead, head -> head.with(dispatch.pipeline(), head.last(), tables));
    }
    tables.forEach(table -> announced.add(table.name()));
  }

  /** Notes that rows of a table which fail a filter are going to come as deletions. */
  public void filters(TableSchema table) {
    filtered.add(table.name());
  }

  private static Head newHead() {
    return Head.empty(UUID.randomUUID().toString());
  }

  public Receipt send(ChangeBatch batch, Dispatch dispatch) throws IOException {
    Map<String, Draft> drafts = draftsOf(dispatch, batch.epoch());
    Draft draft = drafts.computeIfAbsent(batch.stream(), first -> new Draft(batch.epoch(), 0));
    synchronized (draft) {
      if (batch.sequence() < draft.next) {
        return Receipt.accepted();
      } else if (batch.sequence() > draft.next || !append(draft, batch, dispatch)) {
        drafts.remove(batch.stream(), draft);
        return Receipt.startOver("The spool lacks the earlier batches of this unit");
      } else if (batch.endsUnit()) {
        // If this fails, the unit may or may not be there, and its pipeline has to start over.
        drafts.remove(batch.stream(), draft);
        publish(draft, requireNonNull(draft.file), dispatch);
        drafts.putIfAbsent(batch.stream(), new Draft(draft.epoch, draft.next));
      }
      return Receipt.accepted();
    }
  }

  /** Returns false if the file of the earlier batches has gone. */
  private boolean append(Draft draft, ChangeBatch batch, Dispatch dispatch) throws IOException {
    WireWriter out = new WireWriter().putBatch(batch);
    Batches.requireFit(batch, out, maxBytes);
    byte[] message = out.finish();
    if (draft.file == null) {
      draft.file = newPart(dispatch);
    }
    long bytes = UnitFile.sizeOf(message) + (batch.endsUnit() ? LABEL_BYTES : 0);
    room.await(bytes, draft.length + bytes, dispatch);
    try (UnitFile file = new UnitFile(draft.file, "rw")) {
      if (draft.length > Math.max(file.length(), UnitFile.FIRST_RECORD)) {
        return false;
      }
      draft.length = file.write(draft.length, message);
    }
    draft.outline.add(batch);
    if (batch.rows().deletionCount() > 0) {
      draft.deleting.add(batch.schema().name());
    }
    draft.rows += batch.rows().count();
    draft.next++;
    return true;
  }

  /**
   * A new epoch removes what its pipeline has left unfinished, in this process or an earlier one.
   */
  private synchronized Map<String, Draft> draftsOf(Dispatch dispatch, long number)
      throws IOException {
    Epoch epoch = epochs.get(dispatch.pipeline());
    if (epoch == null || epoch.number() != number) {
      for (Path stale : folder.unfinished()) {
        if (stale.getFileName().toString().startsWith(prefix(dispatch))) {
          Files.deleteIfExists(stale);
        }
      }
      epoch = new Epoch(number, new ConcurrentHashMap<>());
      epochs.put(dispatch.pipeline(), epoch);
    }
    return epoch.drafts();
  }

  private static String prefix(Dispatch dispatch) {
    return HexFormat.of().formatHex(Digests.sha256(dispatch.pipeline()), 0, 8);
  }

  private Path newPart(Dispatch dispatch) {
    Disk.createFolder(folder.parts());
    return folder.parts().resolve(prefix(dispatch) + "-" + UUID.randomUUID() + ".part");
  }

  private void publish(Draft draft, Path part, Dispatch dispatch) throws IOException {
    folder.change(
        Filler::newHead,
        head -> {
          // Under the folder's lock, so that no stale unit can follow those of the next holder.
          dispatch.requireLease();
          Place place = head.last().next(draft.rows);
          Head next = head.with(dispatch.pipeline(), place, draft.outline.tables());
          List<String> deleting = draft.deleting.stream().filter(filtered::contains).toList();
          try (UnitFile file = new UnitFile(part, "rw")) {
            if (draft.length > Math.max(file.length(), UnitFile.FIRST_RECORD)) {
              throw new IOException("The unfinished unit " + part + " has been removed");
            }
            file.seal(
                draft.length,
                new Label(
                    head.id(), place, head.last().stamp(), draft.epoch, draft.outline, deleting));
          }
          // A file that is there already was left by a crash, before the head named it.
          Files.move(part, folder.unit(place.unit()), StandardCopyOption.ATOMIC_MOVE);
          return next;
        });
  }
}
