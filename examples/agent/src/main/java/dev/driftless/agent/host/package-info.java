/** Holds the pipelines, nodes and receivers of a file, and says how they stand. */
@NullMarked
package dev.driftless.agent.host;

import org.jspecify.annotations.NullMarked;
