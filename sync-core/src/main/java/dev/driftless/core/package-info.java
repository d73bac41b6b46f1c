/** Rows, batches, the extension interfaces and {@code Pipeline}. Nothing here uses JDBC. */
@NullMarked
package dev.driftless.core;

import org.jspecify.annotations.NullMarked;
