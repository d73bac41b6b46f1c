/** The read-only page. */
@NullMarked
package dev.driftless.agent.monitor;

import org.jspecify.annotations.NullMarked;
