package dev.driftless.core;

import dev.driftless.core.internal.compare.Differ;
import dev.driftless.core.internal.compare.DifferenceList;
import dev.driftless.core.internal.compare.Findings;
import dev.driftless.core.internal.compare.HashLog;
import dev.driftless.core.internal.compare.Pairing;
import dev.driftless.core.internal.compare.Pile;
import dev.driftless.core.internal.compare.Repairs;
import dev.driftless.core.internal.compare.Shaping;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Compares a detector's tables, after the pipeline's rules, with what the destination has. */
final class Verification {
  /** Gives the listener for one table's differences. */
  private interface Listeners {
    Findings of(TableSchema output, Pairing pairing);
  }

  private final Attempt attempt;
  private final Contents contents;
  private final Set<String> withRows = ConcurrentHashMap.newKeySet();

  Verification(Attempt attempt, Contents contents) {
    this.attempt = attempt;
    this.contents = contents;
  }

  /** Changes nothing, in the destination or in the state. */
  Comparison verify(Runnable onPage) {
    DifferenceList list = new DifferenceList();
    compare(
        outputs -> {},
        onPage,
        (output, pairing) ->
            new Findings() {
              @Override
              public void missing(Pairing.Side source) {
                list.add(output.name(), Difference.Type.MISSING, source, List.of());
              }

              @Override
              public void changed(Pairing.Side source, Pairing.Side target, List<String> columns) {
                list.add(
                    output.name(),
                    Difference.Type.CHANGED,
                    source,
                    columns.contains(HashLog.HASH) ? List.of() : columns);
              }

              @Override
              public void extra(Pairing.Side target) {
                list.add(output.name(), Difference.Type.EXTRA, target, List.of());
              }
            });
    return list.toComparison(attempt.tally().report(SyncReport.Outcome.COMPLETED).notices());
  }

  /** All tables are repaired in one unit, since a row may need its parent or a swapped value. */
  void resync(boolean evenIfEmpty) throws Exception {
    contents.catchUp(attempt);
    List<Repairs> tables = new ArrayList<>();
    try {
      compare(
          outputs -> attempt.prepare(outputs, Purpose.CHANGES),
          () -> {},
          (output, pairing) -> {
            tables.add(new Repairs(output, pairing, true));
            return tables.get(tables.size() - 1);
          });

      for (Repairs table : tables) {
        String name = table.rows().schema().name();
        if (!evenIfEmpty && table.rows().count() > 0 && !withRows.contains(name)) {
          throw new SyncException(
              "The source has no rows for %s, so a resync would empty it. If that is meant, call resyncEvenIfEmpty()"
                  .formatted(name));
        }
      }
      attempt.deliverShaped(
          "resync",
          sink -> {
            for (Repairs table : tables) {
              sink.forgetRejects(table.rows().schema());
              table.rows().read(sink::send);
            }
          });
    } finally {
      tables.forEach(Repairs::close);
    }
  }

  private void compare(Consumer<List<TableSchema>> prepare, Runnable onPage, Listeners listeners) {
    contents.lend(
        attempt,
        tables -> {
          List<Shape> shapes =
              attempt.shapes().announce(tables.stream().map(Contents.Table::schema).toList());
          prepare.accept(shapes.stream().map(Shape::output).toList());
          tables.forEach(table -> compare(table, onPage, listeners));
        });
  }

  private void compare(Contents.Table table, Runnable onPage, Listeners listeners) {
    TableSchema output = attempt.shapes().of(table.schema()).output();
    Scan rows = shaped(table.schema(), table.rows().apply(attempt.wanted(table.schema())), onPage);
    Scan source;
    Scan target;
    Pairing pairing;
    if (attempt.session().readsBack()) {
      Holdings holdings = attempt.session().holdings(output);
      source = rows;
      target = holdings;
      pairing =
          new Pairing(
              output,
              requireKey(holdings.schema()),
              holdings.schema().columnNames(),
              holdings::stored);
    } else {
      HashLog log =
          attempt.deliveries().orElseThrow(Verification::nothingRemembered).log(requireKey(output));
      source = rows.map(Deliveries::hashed);
      target = log::read;
      pairing = Pairing.exact(HashLog.withHash(output), log.schema(), List.of(HashLog.HASH));
    }
    Findings findings = listeners.of(output, pairing);
    if (attempt.keepsDeleted() || isShared(table.schema(), output)) {
      Differ.run(pairing, source, target, findings.withExtra(row -> {}));
    } else if (table.tolerated() == null) {
      Differ.run(pairing, source, target, findings);
    } else {
      try (Pile extra = new Pile(pairing.target().schema())) {
        Differ.run(pairing, source, target, findings.withExtra(row -> extra.add(row.row())));
        Scan tolerated = table.tolerated().apply(attempt.wanted(table.schema()));
        Differ.run(
            pairing.keysOf(output),
            shaped(table.schema(), tolerated, onPage),
            extra,
            Findings.onlyExtra(findings::extra));
      }
    }
  }

  private boolean isShared(TableSchema table, TableSchema output) {
    return Provenance.hasOthersRows(attempt, attempt.state(), output.name())
        || attempt.isShared(table);
  }

  private Scan shaped(TableSchema table, Scan rows, Runnable onPage) {
    Shaping shaping = attempt.shaping(table);
    return rows.map(
        page -> {
          onPage.run();
          Rows shaped = shaping.apply(page, dropped -> {});
          if (!shaped.isEmpty()) {
            withRows.add(shaped.schema().name());
          }
          return shaped.filter(row -> !shaped.isDeletion(row));
        });
  }

  static TableSchema requireKey(TableSchema table) {
    if (table.key().isEmpty()) {
      throw new IllegalArgumentException(
          "Table "
              + table.name()
              + " has no key by which to compare its rows. Name one with identifiedBy(...)");
    }
    return table;
  }

  private static IllegalArgumentException nothingRemembered() {
    return new IllegalArgumentException(
        "Its destination cannot be read back, and it remembers nothing of what it delivered. Add state(StateStore.directory(path))");
  }
}
