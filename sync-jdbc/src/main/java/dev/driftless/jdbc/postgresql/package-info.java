/** PostgreSQL. Not for hosts. */
@NullMarked
package dev.driftless.jdbc.postgresql;

import org.jspecify.annotations.NullMarked;
