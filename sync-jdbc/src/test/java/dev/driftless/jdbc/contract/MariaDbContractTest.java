package dev.driftless.jdbc.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.testkit.Engine;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class MariaDbContractTest {
  @Nested
  class Writes extends WriteContract {
    Writes() {
      super(Engine.MARIADB);
    }

    @Override
    String identity() {
      return "int AUTO_INCREMENT PRIMARY KEY";
    }

    // W11
    @Test
    void aSequenceInADefaultIsMovedPastTheRowsAndNeverBack() {
      source.execute(
          "CREATE TABLE #a (id int PRIMARY KEY, n int)", "INSERT INTO #a VALUES (3, 0), (5000, 0)");
      target.execute(
          "CREATE SEQUENCE #s MAXVALUE 100",
          "CREATE TABLE #a (id int PRIMARY KEY DEFAULT NEXT VALUE FOR #s, n int)");
      run(load("#a"), writer());
      target.execute("INSERT INTO #a (n) VALUES (1), (2)", "DELETE FROM #a WHERE n = 2");
      run(load("#a"), writer());
      target.execute("INSERT INTO #a (n) VALUES (3)");
      assertThat(target.query("SELECT id FROM #a WHERE n > 0 ORDER BY n"))
          .containsExactly("4", "6");
    }
  }

  @Nested
  class Rejects extends RejectContract {
    Rejects() {
      super(Engine.MARIADB);
    }

    @Override
    String caselessText() {
      return "varchar(9) COLLATE utf8mb4_general_ci";
    }
  }

  @Nested
  class Constraints extends ConstraintContract {
    Constraints() {
      super(Engine.MARIADB);
    }
  }

  @Nested
  class Loads extends LoadContract {
    Loads() {
      super(Engine.MARIADB);
    }
  }

  @Nested
  class Replacements extends ReplaceContract {
    Replacements() {
      super(Engine.MARIADB);
    }
  }

  @Nested
  class Failures extends FailureContract {
    Failures() {
      super(Engine.MARIADB);
    }
  }

  @Nested
  class Connections extends ConnectionContract {
    Connections() {
      super(Engine.MARIADB);
    }

    @Override
    String settings() {
      return "SELECT connection_id(), @@time_zone, @@sql_mode, @@wait_timeout, @@net_write_timeout, @@lock_wait_timeout, @@innodb_lock_wait_timeout, @@foreign_key_checks, @@character_set_results, @@optimizer_switch";
    }
  }

  @Nested
  class Processes extends ProcessContract {
    Processes() {
      super(Engine.MARIADB);
    }

    @Override
    String longText() {
      return "longtext";
    }
  }

  @Nested
  class Server extends MySqlServerContract {
    Server() {
      super(Engine.MARIADB);
    }

    @Override
    String localInfileOption() {
      return "allowLocalInfile";
    }
  }
}
