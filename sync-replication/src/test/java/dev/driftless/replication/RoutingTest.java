package dev.driftless.replication;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.driftless.core.SyncException;
import dev.driftless.testkit.Engine;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RoutingTest extends TreeFixture {
  @Test
  void eachTableFlowsItsOwnWay() {
    schema = List.of(ITEMS, ORDERS);
    Member hq = root(Engine.H2, node -> node.table("items", Flow.DOWN).table("orders", Flow.UP));
    Member a = child(hq, "A", Engine.H2);
    Member b = child(hq, "B", Engine.H2);
    members.forEach(
        member ->
            member.run(
                "INSERT INTO items VALUES (%s, '%s')"
                    .formatted(members.indexOf(member), member.name),
                "INSERT INTO orders VALUES (%s, '%s', 'x')"
                    .formatted(members.indexOf(member), member.name)));
    settle();
    assertRows("items", List.of("0 HQ"), hq);
    assertRows("items", List.of("0 HQ", "1 A"), a);
    assertRows("orders", List.of("0 HQ x", "1 A x", "2 B x"), hq);
    assertRows("orders", List.of("2 B x"), b);
  }

  @Test
  void theParentRefusesWhatDoesNotFlowUp() {
    Member hq = root(Engine.H2);
    Member shop = child(hq, "SHOP", Engine.H2);
    shop.run("INSERT INTO items VALUES (1, 'logged while it flowed both ways')");
    hq.stop();
    assertThatThrownBy(shop::sync).isInstanceOf(SyncException.class);
    hq.builder = db -> Node.root(db, "HQ").table("items", Flow.DOWN);
    hq.open();
    shop.sync();
    assertRows("items", List.of(), hq, shop);
    assertThat(kept(hq)).containsExactly("REFUSED HQ.SHOP 1 logged while it flowed both ways");
  }

  @Test
  void aChildGetsAndChangesOnlyItsOwnRows() {
    schema = List.of(ORDERS);
    Member hq =
        root(
            Engine.H2,
            node ->
                node.table("orders", Flow.BOTH)
                    .rows("Orders", (child, row) -> child.name().equals(row.getString("shop"))));
    hq.run("INSERT INTO orders VALUES (1, 'A', 'x'), (2, 'B', 'x'), (3, 'A', 'x')");
    Member a = child(hq, "A", Engine.SQLITE);
    Member b = child(hq, "B", Engine.H2);
    assertRows("orders", List.of("1 A x", "3 A x"), a);
    hq.run("UPDATE orders SET shop = 'B' WHERE id = 1", "INSERT INTO orders VALUES (4, 'B', 'x')");
    a.run("UPDATE orders SET note = 'too late' WHERE id = 1");
    settle();
    assertRows("orders", List.of("3 A x"), a);
    assertRows("orders", List.of("1 B x", "2 B x", "4 B x"), b);
    assertThat(losers(hq)).containsExactly("HQ.A 1 A too late");

    a.run(
        "INSERT INTO orders VALUES (2, 'A', 'taken'), (5, 'B', 'forged'), (6, 'A', 'fine')",
        "UPDATE orders SET shop = 'B' WHERE id = 3");
    settle();
    assertThat(kept(hq))
        .containsExactlyInAnyOrder(
            "DUPLICATE_KEY HQ.A 2 A taken", "REFUSED HQ.A 5 B forged", "REFUSED HQ.A 3 B x");
    a.run(
        "DELETE FROM orders WHERE id IN (2, 5)",
        "UPDATE orders SET shop = 'A', note = 'back' WHERE id = 3");
    settle();
    assertRows("orders", List.of("1 B x", "2 B x", "3 A back", "4 B x", "6 A fine"), hq);
    assertRows("orders", List.of("3 A back", "6 A fine"), a);
    assertThat(kept(hq)).isEmpty();
  }

  @Test
  void aChildCannotDeleteARowThatIsNoLongerItsOwn() {
    schema = List.of(ORDERS);
    AtomicReference<String> owner = new AtomicReference<>("A");
    Member hq =
        root(
            Engine.H2,
            node ->
                node.table("orders", Flow.BOTH)
                    .rows("orders", (child, row) -> owner.get().equals(row.getString("shop"))));
    hq.run("INSERT INTO orders VALUES (1, 'A', 'x'), (2, 'B', 'x'), (3, 'A', 'x')");
    Member shop = child(hq, "SHOP", Engine.H2);
    owner.set("B");
    shop.run("DELETE FROM orders WHERE id = 1");
    hq.node.reload("SHOP");
    shop.sync();
    assertRows("orders", List.of("1 A x", "2 B x", "3 A x"), hq);
    assertRows("orders", List.of("2 B x"), shop);
    assertThat(kept(hq)).containsExactly("REFUSED HQ.SHOP deletes 1");
  }

  @Test
  void aBlindNodeStoresAndForwardsAndKeepsNoRow() {
    schema = List.of(ORDERS);
    Member hq = root(Engine.H2, node -> node.table("orders", Flow.BOTH));
    hq.run("INSERT INTO orders VALUES (1, 'A', 'x'), (2, 'B', 'x'), (3, 'ALL', 'x')");
    Member relay =
        region(
            hq,
            "RELAY",
            Engine.SQLITE,
            true,
            node ->
                node.rows(
                    "orders",
                    (child, row) -> Set.of("ALL", child.name()).contains(row.getString("shop"))));
    Member a = child(relay, "A", Engine.H2);
    Member b = child(relay, "B", Engine.H2);
    hq.network = request -> null;
    a.run(
        "UPDATE orders SET note = 'a'",
        "INSERT INTO orders VALUES (2, 'A', 'unknown to the relay')");
    a.sync();
    b.sync();
    assertRows("orders", List.of("2 B x", "3 ALL a"), b);

    a.stop();
    hq.network = hq::deliver;
    relay.sync();
    assertRows("orders", List.of("1 A a", "2 B x", "3 ALL a"), hq);
    assertThat(kept(hq)).containsExactly("DUPLICATE_KEY HQ.RELAY.A 2 A unknown to the relay");
    a.open();
    settle();
    relay.node.purge();
    assertThat(relay.query("SELECT name FROM sqlite_master WHERE type = 'table'"))
        .allMatch(name -> name.startsWith("driftless_"));
    assertThat(relay.query("SELECT space FROM driftless_state"))
        .noneMatch(space -> space.contains("rows"));
    assertThat(hq.node.registry())
        .filteredOn(NodeInfo::blind)
        .extracting(NodeInfo::name)
        .containsExactly("RELAY");
  }

  @Test
  void requestsKeepToTheLimitAndATransactionIsStillAppliedWhole() {
    Member hq = root(Engine.H2);
    hq.run("INSERT INTO items SELECT x, 'snapshot' FROM SYSTEM_RANGE(1, 100)");
    Member shop = child(hq, "SHOP", Engine.H2, child -> child.recordsPerRequest(10), node -> node);
    assertThat(hq.requests.get()).isBetween(10, 18);

    for (Member from : List.of(hq, shop)) {
      Member to = from.equals(hq) ? shop : hq;
      from.run("UPDATE items SET name = '" + from.name + "'");
      hq.requests.set(0);
      hq.network = request -> hq.requests.get() > 7 ? null : hq.deliver(request);
      assertThatThrownBy(shop::sync).isInstanceOf(SyncException.class);
      assertThat(to.query("SELECT id FROM items WHERE name = '" + from.name + "'")).isEmpty();

      hq.requests.set(0);
      hq.network = hq::deliver;
      shop.sync();
      assertThat(hq.requests.get()).as("it resumes where it was").isBetween(5, 9);
      assertThat(to.query("SELECT id FROM items WHERE name = '" + from.name + "'")).hasSize(100);
    }
  }

  @Test
  void aStartedChildDrainsABacklogAtOnceAndThenGoesByItsDelay() {
    Member hq = root(Engine.H2);
    Member slow =
        child(
            hq,
            "SLOW",
            Engine.H2,
            child -> child.recordsPerRequest(3).delay(Duration.ofHours(1)),
            node -> node);
    Member quick =
        child(hq, "QUICK", Engine.H2, child -> child.delay(Duration.ofMillis(20)), node -> node);
    for (int id = 1; id <= 10; id++) {
      hq.run("INSERT INTO items VALUES (" + id + ", 'x')");
      hq.sync();
    }
    members.forEach(member -> member.node.start());
    await()
        .until(
            () ->
                hq.node.status().children().stream().allMatch(child -> child.recordsBehind() == 0));
    for (int id = 11; id <= 12; id++) {
      quick.run("INSERT INTO items VALUES (" + id + ", 'x')");
      await().until(() -> hq.rows("items").equals(quick.rows("items")));
    }
    assertThat(slow.rows("items")).hasSize(10);

    members.forEach(Member::stop);
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().matches("driftless-(node|SLOW|QUICK|driftless).*"));
  }

  @Test
  void twoHostsRunOneNodeWhileTheApplicationsWriteTheSameRows() throws Exception {
    Member hq = root(Engine.POSTGRESQL);
    hq.run("INSERT INTO items SELECT n, 'x' FROM generate_series(1, 50) n");
    Member shop =
        child(hq, "SHOP", Engine.MARIADB, child -> child.delay(Duration.ofMillis(1)), node -> node);
    try (Node second = shop.builder.apply(shop.database()).build()) {
      List.of(shop.node, second).forEach(Node::start);
      List<CompletableFuture<Void>> applications =
          Stream.of(hq, shop)
              .map(
                  member ->
                      CompletableFuture.runAsync(
                          () -> {
                            Random random = new Random(member.name.hashCode());
                            try (Connection connection = member.sql.connect();
                                Statement statement = connection.createStatement()) {
                              for (int i = 0; i < 400; i++) {
                                statement.execute(
                                    "UPDATE items SET name = '%s %s' WHERE id = %s"
                                        .formatted(member.name, i, 1 + random.nextInt(50)));
                                Thread.sleep(5);
                              }
                            } catch (SQLException | InterruptedException e) {
                              throw new IllegalStateException(e);
                            }
                          },
                          work -> new Thread(work).start()))
              .toList();
      applications.forEach(CompletableFuture::join);
    }
    shop.restart();
    settle();
    assertThat(shop.rows("items")).isEqualTo(hq.rows("items")).noneMatch(row -> row.endsWith(" x"));
    assertThat(losers(hq)).isNotEmpty();
  }

  @Test
  void aCorrectionOnItsWayDoesNotUndoALaterChange() {
    Member hq =
        root(
            Engine.H2,
            node ->
                node.table("items", Flow.BOTH).rows("items", (child, row) -> !row.isNull("name")));
    Member shop = child(hq, "SHOP", Engine.H2);
    shop.run("INSERT INTO items VALUES (1, NULL)");
    shop.sync();
    hq.node.discard(hq.node.kept().get(0));
    shop.run("UPDATE items SET name = 'mended'");
    settle();
    assertRows("items", List.of("1 mended"), hq, shop);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aNewRowThatIsInASnapshotAndThenLeavesTheFilterIsDeleted(boolean blind) {
    schema = List.of(ORDERS);
    UnaryOperator<NodeBuilder> filtered =
        node -> node.rows("orders", (child, row) -> child.name().equals(row.getString("shop")));
    Member hq =
        root(Engine.H2, node -> (blind ? node : filtered.apply(node)).table("orders", Flow.DOWN));
    Member parent = blind ? region(hq, "RELAY", Engine.H2, true, filtered) : hq;
    Member shop = child(parent, "A", Engine.H2);
    parent.node.reload("A");
    // After the hello, which has logged all that there was.
    hq.afterNextRequest(() -> hq.run("INSERT INTO orders VALUES (1, 'A', 'x')"));
    shop.sync();
    assertRows("orders", List.of("1 A x"), shop);
    hq.run("UPDATE orders SET shop = 'B'");
    settle();
    assertRows("orders", List.of(), shop);
  }

  @Test
  void aTableCanChangeItsFlowWhileAChildLags() {
    Member hq = root(Engine.H2, node -> node.table("items", Flow.DOWN));
    hq.run("INSERT INTO items VALUES (1, 'x'), (2, 'x')");
    Member shop = child(hq, "SHOP", Engine.H2);
    hq.run("DELETE FROM items WHERE id = 1", "UPDATE items SET name = 'hq'");
    shop.run("INSERT INTO items VALUES (4, 'before it heard')");
    hq.builder = db -> Node.root(db, "HQ").table("items", Flow.BOTH);
    hq.restart();
    settle();
    assertRows("items", List.of("2 hq", "4 before it heard"), hq, shop);
    assertThat(kept(hq)).isEmpty();

    shop.run("INSERT INTO items VALUES (3, 'still in the queue')");
    hq.builder = db -> Node.root(db, "HQ").table("items", Flow.DOWN);
    hq.restart();
    settle();
    assertThat(kept(hq)).containsExactly("REFUSED HQ.SHOP 3 still in the queue");
  }

  @Test
  void aFilterThatThrowsNamesItsRowAndSkipsNothing() {
    AtomicReference<String> absent = new AtomicReference<>();
    Member hq =
        root(
            Engine.H2,
            node ->
                node.table("items", Flow.DOWN)
                    .rows("items", (child, row) -> !absent.get().isEmpty()));
    Member shop = child(hq, "SHOP", Engine.H2);
    hq.run("INSERT INTO items VALUES (7, 'private')");
    assertThatThrownBy(shop::sync)
        .hasMessageContainingAll("ITEMS", "NullPointerException")
        .hasMessageNotContaining("private");
    absent.set("mended");
    shop.sync();
    assertRows("items", List.of("7 private"), shop);
  }
}
