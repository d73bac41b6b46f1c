package dev.driftless.core.internal.cluster;

/** A detector that may load on a cluster, which the destination and the rules must then reach. */
public interface ClusterLoader {
  boolean loadsOnCluster();
}
