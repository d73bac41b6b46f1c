package dev.driftless.cdc.queue;

import org.junit.jupiter.api.Nested;

class SqliteWalQueueTest {
  @Nested
  class Changes extends ChangeContract {
    Changes() {
      super(Setup.SQLITE_WAL);
    }
  }

  @Nested
  class Gaps extends GapContract {
    Gaps() {
      super(Setup.SQLITE_WAL);
    }
  }

  @Nested
  class Lifecycle extends LifecycleContract {
    Lifecycle() {
      super(Setup.SQLITE_WAL);
    }
  }

  @Nested
  class Replaces extends ReplaceContract {
    Replaces() {
      super(Setup.SQLITE_WAL);
    }
  }
}
