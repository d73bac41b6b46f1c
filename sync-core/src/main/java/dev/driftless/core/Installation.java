package dev.driftless.core;

import java.time.Instant;

/** Puts a detector's capture into its source and takes it out, under the pipeline's lease. */
record Installation(Settings settings, ChangeDetector detector, Controls controls, Runs runs) {
  /** Leaves it to another host that has the lease, whose run installs the capture anyway. */
  void install() {
    runs.maintain(
        0,
        attempt -> {
          Orders orders = controls.read();
          if (!orders.disabled()) {
            Lineage.admit(detector, orders, attempt);
            detector.install(settings.name());
          }
        });
  }

  /** Waits for another host to see that it is disabled. */
  void uninstall() {
    Instant deadline = Instant.now().plus(settings.leaseTerm().multipliedBy(8));
    while (runs.maintain(0, this::remove).outcome() != SyncReport.Outcome.COMPLETED) {
      if (Instant.now().isAfter(deadline)) {
        throw new SyncException(
            settings.label()
                + " is disabled, but another host has not let go of it yet. Call disable() again");
      }
      new Abort().pause(100);
    }
  }

  private void remove(Attempt attempt) {
    if (controls.read().disabled()) {
      detector.uninstall(settings.name());
      Lineage.release(attempt);
    }
  }
}
