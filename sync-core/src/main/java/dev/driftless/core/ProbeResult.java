package dev.driftless.core;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@link Probe#test()} found.
 *
 * @param value one element for each column
 * @param findings what makes the probe slow or blind; none if all is well
 */
public record ProbeResult(List<@Nullable Object> value, Duration elapsed, List<String> findings) {}
