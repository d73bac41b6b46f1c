/** What the library asks of a kind of database, and the parts that several kinds share. */
@NullMarked
package dev.driftless.jdbc.dialect;

import org.jspecify.annotations.NullMarked;
