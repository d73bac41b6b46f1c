package dev.driftless.replication;

import dev.driftless.core.StateEntry;
import dev.driftless.core.StateTransaction;
import dev.driftless.core.StateView;
import dev.driftless.transport.wire.WireWriter;
import java.util.List;
import java.util.Optional;

/**
 * Who a node is and what it replicates, stored so that it can start while its parent is away.
 *
 * @param digest of the plan and registry that the parent last sent
 * @param copied the tables that have flowed only down before, so that their rows are not this
 *     node's own
 */
record Setup(String globalName, Plan plan, long digest, List<String> copied) {
  private static final String SPACE = "node";
  private static final byte[] KEY = Encoding.key("setup");

  static Optional<Setup> read(StateView state) {
    return Optional.ofNullable(state.get(SPACE, KEY))
        .map(Encoding::open)
        .map(
            in ->
                new Setup(
                    in.nextString(), Plan.read(in), in.nextLong(), in.nextList(in::nextString)));
  }

  /** What this becomes when the parent sends a plan. */
  Setup with(Plan next, long nextDigest) {
    return new Setup(
        globalName,
        next,
        nextDigest,
        next.tables().keySet().stream()
            .filter(
                table -> copied.contains(table) || (plan.goesDown(table) && !plan.goesUp(table)))
            .toList());
  }

  void store(StateTransaction state) {
    WireWriter out = plan.write(Encoding.begin().putString(globalName)).putLong(digest);
    state.put(
        SPACE,
        List.of(new StateEntry(KEY, out.putList(copied, out::putString).finishUncompressed())));
  }
}
