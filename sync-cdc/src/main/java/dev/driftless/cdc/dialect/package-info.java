/** What change detection asks of a kind of database. */
@NullMarked
package dev.driftless.cdc.dialect;

import org.jspecify.annotations.NullMarked;
