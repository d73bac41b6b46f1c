/** The {@code orders} table: its definition, its rows and its checksum. */
@NullMarked
package dev.driftless.benchmarks.orders;

import org.jspecify.annotations.NullMarked;
