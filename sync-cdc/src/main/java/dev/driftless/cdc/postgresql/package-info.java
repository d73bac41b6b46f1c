/** Change detection in PostgreSQL. Not for hosts. */
@NullMarked
package dev.driftless.cdc.postgresql;

import org.jspecify.annotations.NullMarked;
