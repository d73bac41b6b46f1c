package dev.driftless.replication;

import dev.driftless.cdc.internal.queue.OwnWrites;
import dev.driftless.cdc.internal.queue.Stamp;
import dev.driftless.core.ChangeBatch;
import dev.driftless.core.Origin;
import dev.driftless.core.Outcomes;
import dev.driftless.core.Purpose;
import dev.driftless.core.Reject;
import dev.driftless.core.Row;
import dev.driftless.core.Rows;
import dev.driftless.core.TableSchema;
import dev.driftless.core.WriteUnit;
import dev.driftless.core.WriterSession;
import dev.driftless.jdbc.JdbcWriter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One turn's writes to the application's tables, through a {@link JdbcWriter}. They do not return
 * as the node's own changes. For one thread.
 */
final class TableWrites implements Outcomes, AutoCloseable {
  private final Site site;
  private final Tables tables;
  private final Turn turn;
  private final WriterSession session;
  private final @Nullable OwnWrites queues;
  private final Map<TableSchema, Optional<String>> refusals = new HashMap<>();
  private final Set<String> touched = new HashSet<>();
  private final Written written;
  private final Spellings spellings;
  private final WriteUnit unit;

  /** Whether no row comes twice. */
  private boolean net;

  /** Whether a rejected row has an old version, as of so many rejections. */
  private boolean lagging;

  private long lookedAt = -1;

  TableWrites(Site site, Turn turn, WriterSession session, @Nullable OwnWrites queues) {
    this.site = site;
    this.tables = site.tables();
    this.turn = turn;
    this.session = session;
    this.queues = queues;
    this.written = new Written(site, queues != null);
    this.spellings = new Spellings(tables, turn.tx);
    this.unit = session.begin(turn.state, this);
  }

  /**
   * Logs the application's waiting changes before any write, where that is needed.
   *
   * @param careful whether to lock the parcel's rows first, so that no further change of them can
   *     come
   */
  void begin(Parcel parcel, boolean careful) {
    net = parcel.isSnapshot();
    OwnWrites own = queues;
    if (own == null || !(careful || own.mustTakeFirst())) {
      return;
    }
    if (!own.mustTakeFirst()) {
      parcel.forEach(
          entry -> {
            if (entry.count() > 0
                && (tables.plan.goesUp(entry.table()) || entry.rows().deletionCount() > 0)) {
              tables.get(entry.table()).lock(turn.tx, entry.rows());
              turn.progress();
            }
          });
    }
    own.take(
        turn.state,
        rows -> LogWriter.append(site, turn, tables.nameOf(rows.schema().name()), rows));
  }

  void write(Entry entry) {
    if (site.settings.blind() || entry.count() == 0) {
      return;
    }
    Rows rows =
        tables.local(
            entry.table(),
            entry
                .rows()
                .withOrigins(
                    i ->
                        new Origin(
                            entry.origin(),
                            Stamp.of(entry.millis(entry.rows().get(i), turn.now), false))));
    Kept rejected = turn.kept(Logged.HERE);
    if (!rejected.isEmpty()) {
      tables.ids(entry.table(), rows).forEach(rejected::remove);
    }
    Optional<String> refusal = refusals.computeIfAbsent(rows.schema(), this::prepare);
    if (refusal.isPresent()) {
      rows.forEach(row -> keep(row, refusal.get()));
    } else {
      write(unit, entry.table(), spellings.unclaimed(entry.table(), rows));
      written.add(entry, rows);
    }
    rejected.store(turn.state);
    turn.progress();
  }

  private void write(WriteUnit into, String table, Rows rows) {
    into.write(new ChangeBatch(rows, Purpose.CHANGES, "", 0, 0, net, touched.add(table), false));
  }

  /** Returns why the table cannot take such rows, as when it lacks one of their columns. */
  private Optional<String> prepare(TableSchema schema) {
    try {
      session.prepare(List.of(schema), Purpose.CHANGES);
      return Optional.empty();
    } catch (IllegalArgumentException e) {
      return Optional.of(String.valueOf(e.getMessage()).replaceFirst(" Leave it out with .*", ""));
    }
  }

  @Override
  public void written(long rows) {}

  @Override
  public void deleted(long rows) {}

  /**
   * The writer then lets no deletion cascade. That is needed only where a cascade could take the
   * old version of a rejected row, and would otherwise let one kept change block others.
   */
  @Override
  public boolean hasRejects() {
    Kept rejected = turn.kept(Logged.HERE);
    if (lookedAt != rejected.puts()) {
      lookedAt = rejected.puts();
      lagging = false;
      Present.pages(
          rejected
              .withUnstored()
              .filter(
                  change ->
                      !change.row().isDeletion()
                          && tables.plan.tables().containsKey(change.entry().table())
                          && !tables.cascades(change.entry().table()).isEmpty())
              .map(Kept.Change::row),
          page ->
              lagging =
                  lagging
                      || !tables
                          .get(tables.nameOf(page.schema().name()))
                          .readKeys(turn.tx, page)
                          .isEmpty());
    }
    return lagging;
  }

  @Override
  public void rejected(Reject reject) {
    keep(
        reject.row(),
        (reject.column().isEmpty() ? "" : "Column " + reject.column() + ": ") + reject.reason());
  }

  private void keep(Row row, String reason) {
    String table = tables.nameOf(row.table());
    Entry entry =
        Entry.of(
            table,
            row.origin().map(Origin::node).orElse(""),
            0,
            Rows.of(row.schema(), List.of(row)));
    turn.kept(Logged.HERE)
        .put(
            tables.id(table, row),
            new Kept.Change(entry, KeptChange.Cause.REJECTED, reason),
            false);
  }

  /**
   * Ends the writes, and takes them out of the queues.
   *
   * @throws Overlap if the application has changed one of the written rows too
   */
  void settle(Written.From from) {
    spellings.settle((table, rows) -> write(unit, table, rows), this::keep);
    unit.settle(null);
    new Alterations(site, tables, turn, written)
        .mend(
            from,
            (table, rows) -> {
              try (WriteUnit again = session.begin(turn.state, this)) {
                write(again, table, rows);
                again.settle(null);
              }
            });
    if (queues != null && !written.tables.isEmpty()) {
      new Effects(site, turn, queues, written, from).log();
    }
  }

  @Override
  public void close() {
    try (written) {
      unit.close();
    }
  }
}
