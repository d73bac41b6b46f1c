/** H2. Not for hosts. */
@NullMarked
package dev.driftless.jdbc.h2;

import org.jspecify.annotations.NullMarked;
