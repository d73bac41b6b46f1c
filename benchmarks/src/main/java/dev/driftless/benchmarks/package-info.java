/** The command line of the benchmarks, which {@code benchmarks/run} builds and starts. */
@NullMarked
package dev.driftless.benchmarks;

import org.jspecify.annotations.NullMarked;
