package dev.driftless.benchmarks.harness;

import dev.driftless.testkit.Engine;
import dev.driftless.testkit.TestDatabase;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Each server's settings for durable bulk loads, and how to make it write out what it holds. */
enum Tuning {
  POSTGRESQL {
    @Override
    Map<String, String> settings() {
      return Map.of(
          "shared_buffers", "3GB",
          "wal_buffers", "64MB",
          "max_wal_size", "8GB",
          // Keeps a load's log files for the next one, so that none pays for creating them again.
          "min_wal_size", "2GB",
          "checkpoint_timeout", "30min",
          "fsync", "on",
          "synchronous_commit", "on");
    }

    @Override
    void checkpoint(TestDatabase database) {
      database.executeAsAdmin("CHECKPOINT");
    }
  },

  POSTGRESQL_LOGICAL {
    @Override
    Map<String, String> settings() {
      Map<String, String> settings = new HashMap<>(POSTGRESQL.settings());
      settings.put("wal_level", "logical");
      // A subscription would otherwise wait up to 5 s for its worker, and be timed for it.
      settings.put("wal_retrieve_retry_interval", "10ms");
      // Counting is turned on only in the databases whose queries are counted.
      settings.put("shared_preload_libraries", "pg_stat_statements");
      settings.put("pg_stat_statements.track", "none");
      return settings;
    }

    @Override
    void checkpoint(TestDatabase database) throws InterruptedException {
      POSTGRESQL.checkpoint(database);
    }
  },

  MARIADB {
    @Override
    Map<String, String> settings() {
      return Map.of(
          "innodb-buffer-pool-size", "3G",
          "innodb-log-buffer-size", "64M",
          "innodb-log-file-size", "2G",
          "innodb-flush-log-at-trx-commit", "1");
    }

    /** InnoDB has no such statement, but flushes until it is within its limit of dirty pages. */
    @Override
    void checkpoint(TestDatabase database) throws InterruptedException {
      // At its usual 200 pages a second, a filled table would take a minute.
      database.executeAsAdmin(
          "SET GLOBAL innodb_io_capacity_max = 200000",
          "SET GLOBAL innodb_io_capacity = 100000",
          "SET GLOBAL innodb_max_dirty_pages_pct = 0");
      long start = System.nanoTime();
      String dirty = "SHOW GLOBAL STATUS LIKE 'Innodb_buffer_pool_pages_dirty'";
      while (!"0".equals(database.query(dirty).get(0).get(1))) {
        if (System.nanoTime() - start > FLUSH_LIMIT.toNanos()) {
          throw new IllegalStateException("MariaDB still has dirty pages after " + FLUSH_LIMIT);
        }
        Thread.sleep(100);
      }
      database.executeAsAdmin(
          "SET GLOBAL innodb_max_dirty_pages_pct = DEFAULT",
          "SET GLOBAL innodb_io_capacity = 200",
          "SET GLOBAL innodb_io_capacity_max = 2000");
    }
  },

  MYSQL {
    @Override
    Map<String, String> settings() {
      return Map.of(
          "innodb-buffer-pool-size", "3G",
          "innodb-redo-log-capacity", "2G",
          "innodb-flush-log-at-trx-commit", "1");
    }

    @Override
    void checkpoint(TestDatabase database) throws InterruptedException {
      MARIADB.checkpoint(database);
    }
  };

  private static final Duration FLUSH_LIMIT = Duration.ofMinutes(10);

  static Tuning of(Engine engine) {
    return valueOf(engine.name());
  }

  abstract Map<String, String> settings();

  abstract void checkpoint(TestDatabase database) throws InterruptedException;
}
