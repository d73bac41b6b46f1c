/** Metrics for hosts that have Micrometer. Nothing else in the library needs it. */
@NullMarked
package dev.driftless.core.metrics;

import org.jspecify.annotations.NullMarked;
