/** The workload that times a watermark and a probe on a quiet table. */
@NullMarked
package dev.driftless.benchmarks.poll;

import org.jspecify.annotations.NullMarked;
