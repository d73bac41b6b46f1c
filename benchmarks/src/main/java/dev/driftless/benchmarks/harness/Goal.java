package dev.driftless.benchmarks.harness;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** A bound on the ratio between one contestant's median and that of the fastest of its peers. */
public record Goal(Kind kind, double bound, Contestant subject, List<Contestant> peers) {
  /** What is compared, and which way is better. */
  public enum Kind {
    TIME_AT_MOST,
    CPU_AT_MOST,
    SPEED_AT_LEAST
  }

  /** The ratio that was measured, and the peer that it is to. */
  public record Verdict(double ratio, String peer, boolean met) {}

  /** Empty unless the subject and all the peers have run: an absent peer may be the fastest. */
  public Optional<Verdict> judge(Map<String, Result> results) {
    Result own = results.get(subject.name());
    List<Result> others =
        peers.stream().map(peer -> results.get(peer.name())).filter(Objects::nonNull).toList();
    if (own == null || others.size() < peers.size()) {
      return Optional.empty();
    }
    return others.stream()
        .min(Comparator.comparingDouble(result -> result.median(Measurement::work)))
        .map(fastest -> compare(own, fastest));
  }

  private Verdict compare(Result own, Result peer) {
    double ratio =
        switch (kind) {
          case TIME_AT_MOST -> ratio(own, peer, Measurement::work);
          case CPU_AT_MOST -> ratio(own, peer, Measurement::cpu);
          case SPEED_AT_LEAST -> ratio(peer, own, Measurement::work);
        };
    boolean met = kind == Kind.SPEED_AT_LEAST ? ratio >= bound : ratio <= bound;
    return new Verdict(ratio, peer.contestant(), met);
  }

  private static double ratio(Result over, Result under, ToDoubleFunction<Measurement> figure) {
    return over.median(figure) / under.median(figure);
  }
}
