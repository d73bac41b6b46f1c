package dev.driftless.core;

/** The host's own job, as a detector that finds no rows. */
record HostJob(Runnable job) implements ChangeDetector {

  @Override
  public void open(Run run) {
    job.run();
  }

  @Override
  public boolean needsState() {
    return false;
  }

  @Override
  public String strategy() {
    return "a job of the host";
  }
}
