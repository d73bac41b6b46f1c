package dev.driftless.cdc.polling;

import dev.driftless.jdbc.Database;
import dev.driftless.testkit.Engine;
import java.util.function.Consumer;
import org.junit.jupiter.api.Nested;

class H2PollingTest {
  @Nested
  class Values extends ValueContract {
    Values() {
      super(Engine.H2);
    }
  }

  @Nested
  class Runs extends RunContract {
    Runs() {
      super(Engine.H2);
    }
  }

  @Nested
  class Deletes extends DeleteContract {
    Deletes() {
      super(Engine.H2);
    }
  }

  @Nested
  class LateCommits extends LateCommitContract {
    LateCommits() {
      super(Engine.H2);
    }
  }

  @Nested
  class Probing extends ProbeContract {
    Probing() {
      super(Engine.H2);
    }

    @Override
    String writing() {
      return "SELECT COUNT(*) FROM OLD TABLE (DELETE FROM #a)";
    }
  }

  @Nested
  class Cost extends CostContract {
    Cost() {
      super(Engine.H2);
    }

    @Override
    long rowsRead(Consumer<Database> work) {
      return RowsRead.onH2(source, work);
    }
  }
}
