package dev.driftless.hashing.internal.rows;

import static java.util.Objects.requireNonNull;

import dev.driftless.core.Checkpoint;
import dev.driftless.core.internal.Digests;
import dev.driftless.hashing.dialect.RowVersions;
import dev.driftless.hashing.internal.HashingDialects;
import dev.driftless.jdbc.dialect.Transaction;
import dev.driftless.jdbc.internal.read.Relation;
import dev.driftless.jdbc.internal.read.Snapshot;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the tables of a hashset were like when all of it had been delivered: for each, a mark of its
 * row versions and its count of rows. With the same counts and no row written since, nothing has
 * changed, and no row need be read.
 */
final class Stamp {
  static final Checkpoint NONE = Checkpoint.of(1, "");

  private final List<String> lines = new ArrayList<>();
  private boolean unchanged;
  private @Nullable Written written;

  /**
   * The rows of a lone table that have been written since the earlier stamp.
   *
   * @param others how many rows it has besides
   */
  record Written(String condition, long count, long others) {}

  private Stamp() {}

  /** One that tells nothing. */
  static Stamp none() {
    return new Stamp();
  }

  /** Takes the stamp of a snapshot, and compares it with an earlier one. */
  static Stamp take(Hashset hashset, Snapshot snapshot, String shape, Checkpoint earlier) {
    Stamp stamp = new Stamp();
    List<String> before = earlier.requireVersion(1).text().lines().toList();
    Definition definition = hashset.definition();
    // A condition may give another answer for the same rows, as with the time of day.
    if (definition.filters().isEmpty()
        && definition.related().stream().allMatch(related -> related.join() == null)) {
      stamp.lines.add(
          HexFormat.of()
              .formatHex(
                  Digests.sha256(
                      List.of(
                              shape,
                              definition.algorithm(),
                              hashset.attributes(),
                              hashset.members().stream()
                                  .map(member -> List.of(member.way(), member.attributes()))
                                  .toList())
                          .toString())));
      stamp.unchanged =
          before.size() == hashset.relations().size() + 1
              && before.get(0).equals(stamp.lines.get(0));
      for (Relation table : hashset.relations()) {
        String line = stamp.unchanged ? before.get(stamp.lines.size()) : null;
        if (!HashingDialects.versionsOf(table)
            .map(versions -> snapshot.read(tx -> stamp.add(tx, table, versions, line)))
            .orElse(false)) {
          return none();
        }
      }
    }
    return stamp;
  }

  private boolean add(
      Transaction tx, Relation table, RowVersions versions, @Nullable String before) {
    String mark = versions.mark(tx, table.info().name()).orElse(null);
    if (mark == null) {
      return false;
    }
    Optional<String> since =
        before == null ? Optional.empty() : versions.writtenSince(before.split(" ", 2)[1], mark);
    List<Long> counts =
        tx.query(
                "SELECT count(*), count(CASE WHEN %s THEN 1 END) FROM %s t"
                    .formatted(since.orElse("1 = 0"), table.sql()),
                row -> List.of(row.getLong(1), row.getLong(2)))
            .get(0);
    written =
        lines.size() > 1
            ? null
            : since
                .map(
                    condition ->
                        new Written(condition, counts.get(1), counts.get(0) - counts.get(1)))
                .orElse(null);
    unchanged &=
        since.isPresent()
            && counts.get(1) == 0
            && requireNonNull(before).startsWith(counts.get(0) + " ");
    lines.add(counts.get(0) + " " + mark);
    return true;
  }

  Optional<Written> written() {
    return Optional.ofNullable(written);
  }

  boolean isUnchanged() {
    return unchanged;
  }

  Checkpoint checkpoint() {
    return Checkpoint.of(1, String.join("\n", lines));
  }
}
