/** MySQL and MariaDB. Not for hosts. */
@NullMarked
package dev.driftless.jdbc.mysql;

import org.jspecify.annotations.NullMarked;
