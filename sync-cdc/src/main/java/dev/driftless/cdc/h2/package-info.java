/** Change detection in H2. Not for hosts. */
@NullMarked
package dev.driftless.cdc.h2;

import org.jspecify.annotations.NullMarked;
