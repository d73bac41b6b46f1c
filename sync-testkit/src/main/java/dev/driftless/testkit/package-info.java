/**
 * Throw-away databases for tests. Start from {@link dev.driftless.testkit.Engine#newDatabase()}.
 * The kit speaks plain JDBC: put the driver of each engine you use on the class path.
 */
@NullMarked
package dev.driftless.testkit;

import org.jspecify.annotations.NullMarked;
