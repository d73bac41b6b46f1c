/** Tables and jobs that nothing was tuned to, on every database, beside a JDBC loop. */
@NullMarked
package dev.driftless.benchmarks.shapes;

import org.jspecify.annotations.NullMarked;
