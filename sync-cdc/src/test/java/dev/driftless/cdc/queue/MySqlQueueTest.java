package dev.driftless.cdc.queue;

import org.junit.jupiter.api.Nested;

class MySqlQueueTest {
  @Nested
  class Changes extends ChangeContract {
    Changes() {
      super(Setup.MYSQL);
    }
  }

  @Nested
  class Gaps extends GapContract {
    Gaps() {
      super(Setup.MYSQL);
    }
  }

  @Nested
  class Lifecycle extends LifecycleContract {
    Lifecycle() {
      super(Setup.MYSQL);
    }
  }

  @Nested
  class Users extends MySqlUsersContract {
    Users() {
      super(Setup.MYSQL);
    }
  }
}
