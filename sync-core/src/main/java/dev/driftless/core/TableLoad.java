package dev.driftless.core;

import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A table that can be read in key ranges. Ranges are read on several threads at once. */
public interface TableLoad {

  TableSchema schema();

  /** Says what is read from where. A load resumes only while this stays the same. */
  String definition();

  /** The names of the tables that this one refers to in the source. */
  Set<String> parents();

  /** About how many rows there are, or -1 if that is not known. */
  long estimatedRows();

  /** Ascending keys that cut the table into ranges of a few pages each. None for one range. */
  Rows bounds();

  /**
   * Reads one range.
   *
   * @param columns the part of {@link #schema()} that the pipeline's rules need
   * @param after a bound, or null for the start of the table
   * @param upTo the next bound, which is included, or null for the end of the table
   */
  void read(TableSchema columns, @Nullable Row after, @Nullable Row upTo, Consumer<Rows> pages);
}
