/** Runs the splits of a load or a comparison as Spark tasks. */
@NullMarked
package dev.driftless.spark;

import org.jspecify.annotations.NullMarked;
