package dev.driftless.jdbc.internal.write;

import dev.driftless.core.Outcomes;
import dev.driftless.core.Row;
import dev.driftless.jdbc.dialect.Fault;

/** Applies the held rows at the end of a unit, by ever stronger means, and rejects what is left. */
final class Settlement {
  private final Applier applier;
  private final TableGraph graph;
  private final Held held;
  private final Outcomes outcomes;
  private final Rejects rejects;

  Settlement(Applier applier, Held held, Outcomes outcomes, Rejects rejects) {
    this.applier = applier;
    this.graph = applier.graph();
    this.held = held;
    this.outcomes = outcomes;
    this.rejects = rejects;
  }

  void run() {
    Knots knots = new Knots(applier, held, outcomes);
    write(true, this::holdAgain);
    knots.write();
    delete(true, this::holdAgain);
    knots.delete();
    for (long before = Long.MAX_VALUE; held.count() > 0 && held.count() < before; ) {
      before = held.count();
      write(false, this::holdAgain);
      delete(false, this::holdAgain);
    }
    write(false, rejects);
    delete(false, rejects);
  }

  private void holdAgain(TablePlan plan, Row row, Fault fault) {
    if (fault.cause() == Fault.Cause.VALUE) {
      rejects.at(plan, row, fault);
    } else {
      held.add(plan, row, Held.Reason.of(row, fault), false);
    }
  }

  private void write(boolean wholesale, Applier.Failures failures) {
    for (Held.Queue queue : held.writes(graph)) {
      held.drain(
          queue, page -> outcomes.written(applier.write(queue.plan, page, wholesale, failures)));
    }
  }

  private void delete(boolean wholesale, Applier.Failures failures) {
    for (Held.Queue queue : held.deletions(graph)) {
      held.drain(
          queue, page -> outcomes.deleted(applier.delete(queue.plan, page, wholesale, failures)));
    }
  }
}
