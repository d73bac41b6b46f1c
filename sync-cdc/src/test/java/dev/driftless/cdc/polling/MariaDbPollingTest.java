package dev.driftless.cdc.polling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.cdc.Probes;
import dev.driftless.jdbc.Database;
import dev.driftless.testkit.Engine;
import java.util.function.Consumer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class MariaDbPollingTest {
  @Nested
  class Values extends ValueContract {
    Values() {
      super(Engine.MARIADB);
    }
  }

  @Nested
  class Runs extends RunContract {
    Runs() {
      super(Engine.MARIADB);
    }
  }

  @Nested
  class Deletes extends DeleteContract {
    Deletes() {
      super(Engine.MARIADB);
    }
  }

  @Nested
  class LateCommits extends LateCommitContract {
    LateCommits() {
      super(Engine.MARIADB);
    }
  }

  @Nested
  class Probing extends ProbeContract {
    Probing() {
      super(Engine.MARIADB);
    }

    @Override
    String writing() {
      source.plain.executeAsAdmin(
          source.name(
              "CREATE FUNCTION #wipe() RETURNS int DETERMINISTIC BEGIN DELETE FROM #a; RETURN 1; END"));
      return "SELECT #wipe()";
    }

    @Test
    void hashCommentsAndBackslashesAreUnderstood() {
      assertThat(
              Probes.query(source.database, "# it's one; really\nSELECT 'a\\';b'; # done")
                  .test()
                  .value())
          .containsExactly("a';b");
    }
  }

  @Nested
  class Cost extends CostContract {
    Cost() {
      super(Engine.MARIADB);
    }

    @Override
    long rowsRead(Consumer<Database> work) {
      return RowsRead.onMySql(source, work);
    }
  }
}
