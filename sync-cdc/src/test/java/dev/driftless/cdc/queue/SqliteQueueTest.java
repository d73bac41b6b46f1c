package dev.driftless.cdc.queue;

import org.junit.jupiter.api.Nested;

class SqliteQueueTest {
  @Nested
  class Changes extends ChangeContract {
    Changes() {
      super(Setup.SQLITE);
    }
  }

  @Nested
  class Gaps extends GapContract {
    Gaps() {
      super(Setup.SQLITE);
    }
  }

  @Nested
  class Lifecycle extends LifecycleContract {
    Lifecycle() {
      super(Setup.SQLITE);
    }
  }

  @Nested
  class Replaces extends ReplaceContract {
    Replaces() {
      super(Setup.SQLITE);
    }
  }
}
