package dev.driftless.replication;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.driftless.testkit.Engine;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Requests that take long, or never end. */
class LinkTest extends TreeFixture {
  @Test
  void aChildThatKeepsAskingForItsSlowSnapshotHoldsUpNoOther() throws Exception {
    CountDownLatch done = new CountDownLatch(1);
    AtomicInteger slowAsks = new AtomicInteger();
    Member hq =
        root(
            Engine.H2,
            node ->
                node.table("items", Flow.BOTH)
                    .rows("items", (child, row) -> !child.name().equals("SLOW") || waitFor(done)));
    hq.run("INSERT INTO items VALUES (1, 'x')");
    Member other = child(hq, "OTHER", Engine.H2);
    Member slow =
        enroll(
            hq,
            member("SLOW", Engine.H2, schema),
            child -> child,
            node -> node.timeout(Duration.ofMillis(100)));
    try {
      // More often than the parent has room for requests.
      await()
          .atMost(Duration.ofMinutes(1))
          .until(
              () ->
                  catchThrowable(slow::sync)
                          .getMessage()
                          .contains("still at work on an earlier request")
                      && slowAsks.incrementAndGet() > 8);
      other.run("INSERT INTO items VALUES (2, 'y')");
      other.sync();
      assertRows("items", List.of("1 x", "2 y"), hq);
    } finally {
      done.countDown();
    }
  }

  @Test
  void closingDoesNotWaitForAParentThatIsSilent() throws Exception {
    Member hq = root(Engine.H2);
    Member shop =
        child(hq, "SHOP", Engine.H2, child -> child, node -> node.timeout(Duration.ofHours(1)));
    CountDownLatch asked = new CountDownLatch(1);
    CountDownLatch done = new CountDownLatch(1);
    hq.network =
        request -> {
          asked.countDown();
          done.await();
          return null;
        };
    try {
      shop.node.start();
      asked.await();
      CompletableFuture.runAsync(shop.node::close, work -> new Thread(work).start())
          .get(20, TimeUnit.SECONDS);
    } finally {
      done.countDown();
    }
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().equals("driftless-node-SHOP"));
  }

  private static boolean waitFor(CountDownLatch latch) {
    try {
      latch.await();
      return true;
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
