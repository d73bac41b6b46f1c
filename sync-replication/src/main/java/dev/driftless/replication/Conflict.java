package dev.driftless.replication;

import dev.driftless.cdc.internal.queue.Stamp;
import dev.driftless.core.Origin;
import dev.driftless.core.Row;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * Two different writes of a row, neither made in knowledge of the other.
 *
 * @param purged whether this node's row is there, though it is blind and no longer has its values
 * @param foreign whether that row has left the child's filter
 */
record Conflict(String table, Write ours, Write theirs, boolean purged, boolean foreign) {
  /** The row of either write, or one that the host's rule has made of both. */
  Row winner(Site site) {
    ConflictRule rule =
        foreign
            ? StandardRule.PARENT_WINS
            : purged && !(site.rule() instanceof StandardRule)
                ? StandardRule.LATER_WINS
                : site.rule();
    return HostFailure.guard(
        "conflict rule",
        () -> {
          Row chosen = rule.resolve(ours, theirs);
          if (!site.tables().id(table, chosen).equals(site.tables().id(table, theirs.row()))) {
            throw new IllegalArgumentException("It has changed the key");
          }
          return chosen;
        });
  }

  List<Loser> losers(Row winner, Instant now) {
    if (winner.equals(theirs.row())) {
      return List.of(
          new Loser(ours, (purged ? "Its values have been purged. " : "") + lostTo(theirs), now));
    }
    return winner.equals(ours.row())
        ? List.of(new Loser(theirs, lostTo(ours), now))
        : Stream.of(ours, theirs)
            .map(write -> new Loser(write, "It was merged with another write", now))
            .toList();
  }

  private static String lostTo(Write winner) {
    return "It lost to the "
        + (winner.row().isDeletion() ? "deletion" : "write")
        + " at "
        + winner.node()
        + " of "
        + winner.at();
  }

  /** A row that was made of both, as a write that is as late as the later. */
  Row merged(Tables tables, Row winner) {
    long millis = Math.max(ours.at().toEpochMilli(), theirs.at().toEpochMilli());
    return (winner.isDeletion() ? Present.deletion(tables.keyed(table, winner)) : winner)
        .from(new Origin("", Stamp.of(millis, false)));
  }
}
