/** Pipeline state and leases in a database. Not for hosts. */
@NullMarked
package dev.driftless.jdbc.internal.state;

import org.jspecify.annotations.NullMarked;
