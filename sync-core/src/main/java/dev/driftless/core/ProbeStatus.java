package dev.driftless.core;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a pipeline's probe has fared in this host.
 *
 * @param value the last value that it gave, one element for each column; none at first
 */
public record ProbeStatus(
    Health health,
    List<@Nullable Object> value,
    Optional<Instant> lastProbe,
    int consecutiveErrors,
    Optional<String> lastError) {

  /** How the last observation went. */
  public enum Health {
    HEALTHY,
    FAILING,
    /** It ran out of time. */
    NOT_RESPONDING
  }
}
