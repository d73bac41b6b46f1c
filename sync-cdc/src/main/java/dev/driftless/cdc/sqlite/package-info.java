/** Change detection in SQLite. Not for hosts. */
@NullMarked
package dev.driftless.cdc.sqlite;

import org.jspecify.annotations.NullMarked;
