/** What the library's modules need to run their work as tasks in other processes. */
@NullMarked
package dev.driftless.core.internal.cluster;

import org.jspecify.annotations.NullMarked;
