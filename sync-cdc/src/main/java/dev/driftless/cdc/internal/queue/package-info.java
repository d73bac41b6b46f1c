/** Installing and draining trigger queues. Not for hosts. */
@NullMarked
package dev.driftless.cdc.internal.queue;

import org.jspecify.annotations.NullMarked;
