/** The workloads that load an empty table, P1 to P4, and their contestants. */
@NullMarked
package dev.driftless.benchmarks.load;

import org.jspecify.annotations.NullMarked;
