/** The agent's command line. */
@NullMarked
package dev.driftless.agent;

import org.jspecify.annotations.NullMarked;
