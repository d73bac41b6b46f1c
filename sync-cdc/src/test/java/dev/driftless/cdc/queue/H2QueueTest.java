package dev.driftless.cdc.queue;

import org.junit.jupiter.api.Nested;

class H2QueueTest {
  @Nested
  class Changes extends ChangeContract {
    Changes() {
      super(Setup.H2);
    }
  }

  @Nested
  class Gaps extends GapContract {
    Gaps() {
      super(Setup.H2);
    }
  }

  @Nested
  class Lifecycle extends LifecycleContract {
    Lifecycle() {
      super(Setup.H2);
    }
  }

  @Nested
  class Users extends MultiUserContract {
    Users() {
      super(Setup.H2);
    }
  }
}
