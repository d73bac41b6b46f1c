/** Databases as sources and destinations. */
@NullMarked
package dev.driftless.jdbc;

import org.jspecify.annotations.NullMarked;
