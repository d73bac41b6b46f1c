/** Reading tables in key ranges. Not for hosts. */
@NullMarked
package dev.driftless.jdbc.internal.read;

import org.jspecify.annotations.NullMarked;
