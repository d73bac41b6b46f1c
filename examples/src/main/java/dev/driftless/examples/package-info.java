/** Small hosts that run on an embedded database. */
@NullMarked
package dev.driftless.examples;

import org.jspecify.annotations.NullMarked;
