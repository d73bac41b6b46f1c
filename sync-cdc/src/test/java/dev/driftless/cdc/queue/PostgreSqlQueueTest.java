package dev.driftless.cdc.queue;

import org.junit.jupiter.api.Nested;

class PostgreSqlQueueTest {
  @Nested
  class Changes extends ChangeContract {
    Changes() {
      super(Setup.POSTGRESQL);
    }
  }

  @Nested
  class Gaps extends GapContract {
    Gaps() {
      super(Setup.POSTGRESQL);
    }
  }

  @Nested
  class Lifecycle extends LifecycleContract {
    Lifecycle() {
      super(Setup.POSTGRESQL);
    }
  }

  @Nested
  class Users extends MultiUserContract {
    Users() {
      super(Setup.POSTGRESQL);
    }
  }
}
