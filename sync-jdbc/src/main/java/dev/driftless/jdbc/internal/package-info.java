/** Connections, as the library's modules share them. Not for hosts. */
@NullMarked
package dev.driftless.jdbc.internal;

import org.jspecify.annotations.NullMarked;
