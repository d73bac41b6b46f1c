package dev.driftless.core;

import java.time.Duration;
import java.util.Optional;

/**
 * What waits in a source.
 *
 * @param changes how many changes are not delivered yet
 * @param lag the age of the oldest of them, zero if there is none; empty if the source cannot tell
 */
public record Backlog(long changes, Optional<Duration> lag) {}
