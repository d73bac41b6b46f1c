/** The state store that keeps its state in a folder. Not part of the public API. */
@NullMarked
package dev.driftless.core.internal.directory;

import org.jspecify.annotations.NullMarked;
