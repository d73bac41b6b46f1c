package dev.driftless.cdc.internal.watermark;

import dev.driftless.cdc.internal.Moment;
import dev.driftless.core.Contents;
import dev.driftless.core.Run;
import dev.driftless.core.Scan;
import dev.driftless.jdbc.internal.read.Relation;
import dev.driftless.jdbc.internal.read.Snapshot;
import dev.driftless.jdbc.internal.read.Source;
import dev.driftless.jdbc.internal.read.TableContents;
import java.util.List;
import java.util.function.Consumer;

/**
 * The rows of a watermark from its starting value on. A destination may have the earlier ones too.
 */
public record StartedContents(Rule rule) implements Contents {
  @Override
  public void lend(Run run, Consumer<List<Contents.Table>> borrower) {
    Source source = rule.source();
    Subject subject = source.database().read(tx -> Subject.find(tx, rule));
    Relation relation = subject.relation();
    Windows windows = new Windows(relation, subject.marks());
    try (Snapshot snapshot =
        Snapshot.forOneReader(source.database(), Source.tables(List.of(source)))) {
      Scan started =
          windows
              .scan(new Moment(snapshot, run.pageSize(), false), windows.from(Bounds.NONE), run)
              .map(page -> page.filter(row -> !page.isDeletion(row)));
      borrower.accept(
          List.of(
              new Contents.Table(
                  relation.schema(),
                  wanted -> started,
                  wanted -> TableContents.scan(snapshot, relation, wanted))));
    }
  }
}
