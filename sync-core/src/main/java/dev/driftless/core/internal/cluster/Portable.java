package dev.driftless.core.internal.cluster;

import java.io.Serializable;

/** A plain value from which another process makes something that cannot travel itself. */
public interface Portable<T> extends Serializable {
  T open(Site site);
}
