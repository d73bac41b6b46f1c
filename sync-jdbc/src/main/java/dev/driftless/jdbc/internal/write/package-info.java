/** Applying units to tables. Not for hosts. */
@NullMarked
package dev.driftless.jdbc.internal.write;

import org.jspecify.annotations.NullMarked;
