/** Detectors that bring only what has changed, and probes that say when to look. */
@NullMarked
package dev.driftless.cdc;

import org.jspecify.annotations.NullMarked;
