/** Turns measurements into Markdown. */
@NullMarked
package dev.driftless.benchmarks.report;

import org.jspecify.annotations.NullMarked;
