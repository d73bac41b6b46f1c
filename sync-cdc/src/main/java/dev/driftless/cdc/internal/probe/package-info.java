/** Probes that are queries. Not for hosts. */
@NullMarked
package dev.driftless.cdc.internal.probe;

import org.jspecify.annotations.NullMarked;
