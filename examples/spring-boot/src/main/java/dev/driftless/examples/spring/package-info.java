/** A Spring Boot host that lends its own connections to a pipeline. */
@NullMarked
package dev.driftless.examples.spring;

import org.jspecify.annotations.NullMarked;
