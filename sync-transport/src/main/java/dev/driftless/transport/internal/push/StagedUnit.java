package dev.driftless.transport.internal.push;

import dev.driftless.core.ChangeBatch;
import dev.driftless.core.Reject;
import dev.driftless.core.Rows;
import dev.driftless.core.SyncException;
import dev.driftless.core.TableSchema;
import dev.driftless.core.internal.TemporaryFile;
import dev.driftless.transport.internal.Batches;
import dev.driftless.transport.internal.Exposure;
import dev.driftless.transport.internal.Outline;
import dev.driftless.transport.wire.WireException;
import dev.driftless.transport.wire.WireReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The batches of a unit, kept as they came until the last is there, so that no transaction waits
 * for a link. For one thread at a time.
 */
final class StagedUnit implements AutoCloseable {
  /** What a batch counts for at least, so that the entries in memory have a limit too. */
  private static final int BATCH_BYTES = 16 << 10;

  /** The most text in the names and types of its tables, which stay in memory. */
  private static final int SCHEMA_CHARACTERS = 16 << 20;

  private record Entry(ChangeBatch label, Supplier<byte[]> page) {}

  private final Destination destination;
  private final TemporaryFile file = new TemporaryFile();
  private final List<Entry> entries = new ArrayList<>();
  private final Map<TableSchema, Rows> noRows = new HashMap<>();
  private final Map<String, String> spellings = new HashMap<>();
  private final Outline outline = new Outline();
  private long bytes;
  private long described;

  StagedUnit(Destination destination) {
    this.destination = destination;
  }

  /**
   * Adds a batch.
   *
   * @param label the batch without its rows
   * @param page a message that holds those
   */
  void add(ChangeBatch label, byte[] page) {
    TableSchema table = destination.exposure().admit(label.schema(), spellings);
    bytes += Math.max(page.length, BATCH_BYTES);
    if (bytes > destination.maxUnitBytes()) {
      throw new SyncException(
          "A unit is larger than the receiver's limit of %s bytes. Raise its maxUnitBytes"
              .formatted(destination.maxUnitBytes()));
    }
    described += noRows.containsKey(table) ? 0 : table.toString().length();
    if (described > SCHEMA_CHARACTERS) {
      throw new SyncException("A unit has more tables and columns than the receiver can hold");
    }
    ChangeBatch admitted =
        Batches.with(
            label,
            noRows.computeIfAbsent(table, schema -> Rows.of(schema, List.of())),
            label.purpose());
    entries.add(new Entry(admitted, file.keep(page)));
    outline.add(admitted);
  }

  Outline outline() {
    return outline;
  }

  void forEach(Consumer<ChangeBatch> batches) {
    for (Entry entry : entries) {
      TableSchema table = entry.label().schema();
      Rows rows = WireReader.open(entry.page().get(), destination.maxBytes()).nextRows();
      if (!rows.schema().columns().equals(table.columns())) {
        throw new WireException("A page has other columns than its batch has named");
      }
      batches.accept(Batches.with(entry.label(), rows.as(table), entry.label().purpose()));
    }
  }

  /** The reject under the name that its sender knows the table by. */
  Reject forSender(Reject reject) {
    TableSchema schema = reject.row().schema();
    Rows row =
        Rows.of(schema, List.of(reject.row()))
            .as(Exposure.renamed(schema, spellings.getOrDefault(schema.name(), schema.name())));
    return new Reject(
        row.get(0),
        reject.key(),
        reject.column(),
        reject.sqlState(),
        reject.reason(),
        reject.replayable());
  }

  @Override
  public void close() {
    entries.clear();
    file.close();
  }
}
