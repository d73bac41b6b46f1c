/** The workloads that follow changes, from PostgreSQL to PostgreSQL. */
@NullMarked
package dev.driftless.benchmarks.capture;

import org.jspecify.annotations.NullMarked;
