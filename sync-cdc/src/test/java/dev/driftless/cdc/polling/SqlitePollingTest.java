package dev.driftless.cdc.polling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.cdc.Watermark;
import dev.driftless.jdbc.Database;
import dev.driftless.testkit.Engine;
import java.util.function.Consumer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class SqlitePollingTest {
  @Nested
  class Values extends ValueContract {
    Values() {
      super(Engine.SQLITE);
    }

    @Test
    void aTimestampWithATIsFollowed() {
      assertFollows("timestamp", i -> hour(i).replace(' ', 'T'));
    }

    @Test
    void epochSecondsAreFollowed() {
      assertFollows("timestamp", i -> "unixepoch(" + hour(i) + ")");
    }

    @Test
    void epochMillisecondsAreFollowed() {
      assertFollows("timestamp", i -> "1000 * unixepoch(" + hour(i) + ")");
    }

    @Test
    void julianDaysAreFollowed() {
      assertFollows("timestamp", i -> "julianday(" + hour(i) + ")");
    }

    @Test
    void timesInMixedFormsAllArrive() {
      create("timestamp");
      insert(1, hour(1).replace(' ', 'T'));
      assertSends(1, watermark());
      insert(2, hour(2));
      assertSends(1, watermark());
      insert(3, hour(3).replace(' ', 'T'));
      assertSends(1, watermark());
      insert(4, "1000 * unixepoch(" + hour(4) + ")");
      run(watermark());
      insert(5, "1000 * unixepoch(" + hour(5) + ")");
      assertSends(1, watermark());
    }

    @Test
    void mixedFormsAreFollowedThroughAnExpression() {
      create("timestamp");
      insert(1, hour(1).replace(' ', 'T'));
      Watermark uniform = Watermark.ofExpression(source.table("#a"), "datetime(stamp)");
      assertSends(1, uniform);
      insert(2, hour(2));
      assertSends(1, uniform);
    }

    @Test
    void aStartingTimeTakesTheFormOfTheTable() {
      create("timestamp");
      source.fill(1, 3, i -> "1000 * unixepoch(" + hour(i) + "), 0");
      run(watermark().startingAt(START.plusHours(2)));
      assertThat(delivered()).containsExactly("2", "3");
    }
  }

  @Nested
  class Runs extends RunContract {
    Runs() {
      super(Engine.SQLITE);
    }
  }

  @Nested
  class Deletes extends DeleteContract {
    Deletes() {
      super(Engine.SQLITE);
    }
  }

  @Nested
  class Probing extends ProbeContract {
    Probing() {
      super(Engine.SQLITE);
    }

    @Override
    String writing() {
      return "WITH x AS (SELECT 1) DELETE FROM #a RETURNING id";
    }
  }

  @Nested
  class Cost extends CostContract {
    Cost() {
      super(Engine.SQLITE);
    }

    @Override
    long rowsRead(Consumer<Database> work) {
      return RowsRead.onSqlite(source, work);
    }
  }
}
