package dev.driftless.benchmarks.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.benchmarks.harness.Contestant;
import dev.driftless.benchmarks.harness.Measurement;
import dev.driftless.benchmarks.orders.Checksum;
import dev.driftless.benchmarks.orders.Flaw;
import dev.driftless.benchmarks.orders.OrdersTable;
import dev.driftless.benchmarks.orders.Source;
import dev.driftless.testkit.Engine;
import dev.driftless.testkit.TestDatabase;
import org.junit.jupiter.api.Test;

class LoadCourseTest {
  private static final String ROW =
      "INSERT INTO orders (id, customer_id, quantity, email, amount, paid, created_at)"
          + " VALUES (1, 1, 1, 'a@b', 1, TRUE, '2024-01-01')";

  private final Contestant contestant = JdbcLoop.POSTGRESQL;

  @Test
  void aRunIsRightOnlyWithTheSourcesRowsAndItsNumberOfRejects() {
    try (TestDatabase from = Engine.POSTGRESQL.newDatabase();
        TestDatabase to = Engine.POSTGRESQL.newDatabase()) {
      OrdersTable.recreate(from, Flaw.NONE);
      from.execute(ROW);
      Source source = new Source(from, Checksum.of(from), 2);
      LoadCourse course = new LoadCourse(c -> source, to, Flaw.NONE);

      course.reset(contestant).target().execute(ROW);
      assertThat(course.faults(contestant, rejecting(2))).isEmpty();
      assertThat(course.faults(contestant, rejecting(1)))
          .containsExactly("1 rows were rejected, not 2");

      to.execute("UPDATE orders SET amount = 2");
      assertThat(course.faults(contestant, rejecting(2)))
          .singleElement()
          .asString()
          .startsWith("the target has");

      course.reset(contestant);
      assertThat(to.count("orders")).isZero();
    }
  }

  private static Measurement rejecting(long rows) {
    return new Measurement(1, 1, 1, rows);
  }
}
