package dev.driftless.jdbc.contract;

import dev.driftless.testkit.Engine;
import org.junit.jupiter.api.Nested;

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
