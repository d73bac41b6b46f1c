package dev.driftless.core.internal.cluster;

/** Something that a run holds, and that its tasks can use from other processes meanwhile. */
public interface Lendable<T> {
  Portable<T> lend();

  /** Called several times a second while tasks use it. */
  default void keepAlive() {}
}
