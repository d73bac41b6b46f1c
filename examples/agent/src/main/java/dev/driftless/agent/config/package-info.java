/** Reads the YAML file into calls of the library. Reading touches no database. */
@NullMarked
package dev.driftless.agent.config;

import org.jspecify.annotations.NullMarked;
