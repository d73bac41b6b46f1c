package dev.driftless.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.driftless.core.Row;
import java.io.File;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Predicate;

/**
 * A filter that holds up the first task to read one item, until it is opened. It works through
 * files, as that task is in another process.
 */
record Gate(String folder, int id) implements Predicate<Row>, Serializable {
  Gate(Path folder, int id) {
    this(folder.toString(), id);
  }

  @Override
  public boolean test(Row row) {
    if (row.getInt("id") == id && new File(folder, "reached").mkdir()) {
      assertThat(new File(folder, "reached/" + ProcessHandle.current().pid()).mkdir()).isTrue();
      while (!new File(folder, "open").exists() && new File(folder).exists()) {
        pause(10);
      }
    }
    return true;
  }

  /** Unlike Awaitility, it heeds an interrupt. */
  static void pause(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  /** Waits for a task to be held up, and gives the id of its process. */
  long awaitTask() {
    String[] pids =
        await()
            .atMost(Duration.ofMinutes(1))
            .until(new File(folder, "reached")::list, names -> names != null && names.length > 0);
    return Long.parseLong(pids[0]);
  }

  void open() {
    assertThat(new File(folder, "open").mkdir()).isTrue();
  }
}
