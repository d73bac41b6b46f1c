/** Polling by value. Not for hosts. */
@NullMarked
package dev.driftless.cdc.internal.watermark;

import org.jspecify.annotations.NullMarked;
