/**
 * The byte layout of single values, and exact conversion between kinds. Hosts need only {@code
 * Kind}; the rest serves code that moves values without boxing them.
 */
@NullMarked
package dev.driftless.core.value;

import org.jspecify.annotations.NullMarked;
