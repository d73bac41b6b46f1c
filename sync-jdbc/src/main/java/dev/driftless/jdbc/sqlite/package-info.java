/** SQLite. Not for hosts. */
@NullMarked
package dev.driftless.jdbc.sqlite;

import org.jspecify.annotations.NullMarked;
