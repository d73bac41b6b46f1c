/** What the detectors share. Not for hosts. */
@NullMarked
package dev.driftless.cdc.internal;

import org.jspecify.annotations.NullMarked;
