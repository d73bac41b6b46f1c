package dev.driftless.core;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A host's lambda as a writer. */
record ConsumerWriter(Consumer<Row> consumer) implements BatchWriter, WriterSession {

  @Override
  public String destination() {
    return "the host";
  }

  @Override
  public WriterSession open() {
    return this;
  }

  /** A lambda has no rows that an empty source could remove. */
  @Override
  public List<Placement> prepare(List<TableSchema> tables, Purpose purpose) {
    return Collections.nCopies(tables.size(), new Placement(Set.of(), false, true, List.of()));
  }

  @Override
  public WriteUnit begin(@Nullable StateTransaction state, Outcomes outcomes) {
    return batch -> {
      batch.rows().forEach(consumer);
      outcomes.deleted(batch.rows().deletionCount());
      outcomes.written(batch.rows().count() - batch.rows().deletionCount());
    };
  }
}
