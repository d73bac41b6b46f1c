package dev.driftless.core;

/**
 * A page on its way to a destination. Stream, epoch and sequence together name its content: a
 * resend repeats all three, and whatever is read afresh has a later epoch.
 *
 * @param stream the stream or split that it was read from
 * @param sequence its number within the stream and epoch, from 0
 * @param netChanges whether its unit has just the latest change of each source row, in no order
 * @param startsTable whether it is the first of its table in its unit. For {@link Purpose#REPLACE},
 *     that is the moment to clear the table.
 * @param endsUnit whether it is the last of its unit. A {@link BatchWriter} never sees this set,
 *     and is told by {@link WriteUnit#commit()} instead.
 */
public record ChangeBatch(
    Rows rows,
    Purpose purpose,
    String stream,
    long epoch,
    long sequence,
    boolean netChanges,
    boolean startsTable,
    boolean endsUnit) {

  public TableSchema schema() {
    return rows.schema();
  }

  ChangeBatch endingUnit() {
    return new ChangeBatch(rows, purpose, stream, epoch, sequence, netChanges, startsTable, true);
  }
}
