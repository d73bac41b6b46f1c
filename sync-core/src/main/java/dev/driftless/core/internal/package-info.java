/** Shared by the library's modules. Not for hosts: it can change in any release. */
@NullMarked
package dev.driftless.core.internal;

import org.jspecify.annotations.NullMarked;
