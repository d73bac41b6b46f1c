package dev.driftless.core;

/**
 * Where and when a replicated row was last written.
 *
 * @param node the node at which it was written
 * @param version what orders the writes of one row
 */
public record Origin(String node, long version) {}
