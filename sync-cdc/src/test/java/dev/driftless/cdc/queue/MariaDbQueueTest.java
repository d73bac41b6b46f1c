package dev.driftless.cdc.queue;

import org.junit.jupiter.api.Nested;

class MariaDbQueueTest {
  @Nested
  class Changes extends ChangeContract {
    Changes() {
      super(Setup.MARIADB);
    }
  }

  @Nested
  class Gaps extends GapContract {
    Gaps() {
      super(Setup.MARIADB);
    }
  }

  @Nested
  class Lifecycle extends LifecycleContract {
    Lifecycle() {
      super(Setup.MARIADB);
    }
  }

  @Nested
  class Users extends MySqlUsersContract {
    Users() {
      super(Setup.MARIADB);
    }
  }
}
