/** The programs that run in a contestant's own JVM, where the test kit is not on the class path. */
@NullMarked
package dev.driftless.benchmarks.child;

import org.jspecify.annotations.NullMarked;
