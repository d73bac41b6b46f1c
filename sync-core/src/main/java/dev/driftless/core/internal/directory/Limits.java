package dev.driftless.core.internal.directory;

/**
 * The sizes at which data moves on. None is part of the format.
 *
 * @param bufferBytes the heap that one transaction's changes may take before they spill to runs
 * @param manifestBytes the weight of entries that the manifest may carry; each commit rewrites them
 * @param blockBytes the size at which a run's block is full
 */
record Limits(int bufferBytes, int manifestBytes, int blockBytes) {
  static final Limits DEFAULT = new Limits(8 << 20, 64 << 10, 8 << 10);
}
