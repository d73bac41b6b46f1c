package dev.driftless.cdc.internal.queue;

import static java.util.Objects.requireNonNull;

import dev.driftless.cdc.dialect.Capture;
import dev.driftless.cdc.dialect.QueueTable;
import dev.driftless.core.Run;
import dev.driftless.core.TableSchema;
import dev.driftless.core.internal.Dependencies;
import dev.driftless.core.internal.Digests;
import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.internal.read.Relation;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A followed table as it is now.
 *
 * @param wanted the columns that the pipeline's rules need
 * @param keyPrint of its triggers, and of the conditions and rules that decide which keys are sent
 * @param fingerprint that, followed by one of its columns and other rules
 * @param ancestors the followed tables that its foreign keys lead to
 */
record Followed(
    QueueTable queue,
    TableSchema schema,
    TableSchema wanted,
    QueueReader reader,
    String keyPrint,
    String fingerprint,
    Set<String> pieces,
    Set<TableName> ancestors) {

  /** Looks at the tables, and returns them parents first. */
  static List<Followed> of(
      Run run,
      Installation installation,
      List<QueueTable> queues,
      Installation.Installed installed) {
    Capture capture = installation.capture();
    Map<TableName, Set<String>> pieces = installation.pieces(queues);
    List<Relation> relations = queues.stream().map(QueueTable::source).toList();
    Map<TableName, Set<TableName>> parents = Relation.parents(relations);
    return Relation.parentsFirst(relations).stream()
        .map(relation -> queues.get(relations.indexOf(relation)))
        .map(
            queue -> {
              TableSchema schema = queue.source().schema();
              TableSchema wanted = run.wanted(schema);
              String keyPrint =
                  print(
                      installed.stamps().get(queue.name())
                          + queue.source().source().conditions()
                          + run.keyShape(schema));
              return new Followed(
                  queue,
                  schema,
                  wanted,
                  new QueueReader(
                      queue, capture, wanted, installation.isStamped() ? capture : null),
                  keyPrint,
                  keyPrint + print(run.shape(schema)),
                  requireNonNull(pieces.get(queue.name())),
                  Dependencies.ancestors(queue.table(), parents));
            })
        .toList();
  }

  private static String print(String definition) {
    return HexFormat.of().formatHex(Digests.sha256(definition), 0, 8);
  }

  boolean onCycle() {
    return ancestors.contains(name());
  }

  TableName name() {
    return queue.table();
  }
}
