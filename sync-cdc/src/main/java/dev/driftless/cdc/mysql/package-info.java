/** Change detection in MySQL and MariaDB. Not for hosts. */
@NullMarked
package dev.driftless.cdc.mysql;

import org.jspecify.annotations.NullMarked;
