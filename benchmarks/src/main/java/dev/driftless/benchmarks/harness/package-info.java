/** Runs and times any workload: the servers, the contestants' processes and their turns. */
@NullMarked
package dev.driftless.benchmarks.harness;

import org.jspecify.annotations.NullMarked;
