package dev.driftless.replication;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.testkit.Engine;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a node's own cascades and triggers do while it applies the changes of others. */
class EffectsTest extends TreeFixture {
  private static final String SALES =
      "CREATE TABLE sales (id INT PRIMARY KEY, item INT, FOREIGN KEY (item) REFERENCES items (id) ON DELETE %s ON UPDATE CASCADE)";

  private static NodeBuilder ordersByShop(NodeBuilder node, Flow lines) {
    return node.table("orders", Flow.BOTH)
        .table("order_lines", lines)
        .rows("orders", (child, row) -> child.name().equals(row.getString("shop")));
  }

  @ParameterizedTest
  @EnumSource(names = {"UP", "BOTH"})
  void anOrderThatLeavesAShopKeepsItsLinesAbove(Flow lines) {
    schema = List.of(ORDERS, LINES);
    Member hq = root(Engine.H2, node -> ordersByShop(node, lines));
    Member region = region(hq, "A", Engine.SQLITE, false, node -> node);
    Member till = child(region, "TILL", Engine.H2);
    till.run(
        "INSERT INTO orders VALUES (1, 'A', 'x')", "INSERT INTO order_lines VALUES (1, 1, 'tea')");
    settle();

    hq.run("UPDATE orders SET shop = 'B'");
    settle();
    assertRows("order_lines", List.of("1 1 tea"), hq);
    assertRows("orders", List.of(), region, till);

    hq.run("UPDATE orders SET shop = 'A'");
    settle();
    members.forEach(member -> member.node.replay());
    assertRows("order_lines", lines == Flow.UP ? List.of() : List.of("1 1 tea"), region, till);
    assertThat(members).allMatch(member -> kept(member).isEmpty());
  }

  @Test
  void aLineThatIsWrittenWhileItsOrderLeavesGoesUpFirst() {
    schema = List.of(ORDERS, LINES);
    Member hq = root(Engine.H2, node -> ordersByShop(node, Flow.UP));
    hq.run("INSERT INTO orders VALUES (1, 'A', 'x'), (2, 'A', 'x')");
    Member shop = child(hq, "A", Engine.POSTGRESQL);
    for (int id = 1; id <= 2; id++) {
      hq.run("UPDATE orders SET shop = 'B' WHERE id = " + id);
      if (id == 2) {
        hq.node.reload("A");
      }
      String insert = "INSERT INTO order_lines VALUES (" + id + ", 1, 'late')";
      hq.afterNextRequest(() -> shop.run(insert));
      settle();
      shop.sync();
    }
    assertRows("order_lines", List.of("1 1 late", "2 1 late"), hq);
  }

  @ParameterizedTest
  @ValueSource(strings = {"CASCADE", "SET NULL"})
  void anItemThatGetsAnotherKeyKeepsItsSalesAbove(String action) {
    schema = List.of(ITEMS, SALES.formatted(action));
    Member hq = root(Engine.H2, node -> node.table("items", Flow.DOWN).table("sales", Flow.UP));
    hq.run("INSERT INTO items VALUES (1, 'tea')");
    Member shop = child(hq, "SHOP", Engine.SQLITE);
    shop.run("INSERT INTO sales VALUES (7, 1)");
    settle();
    hq.run("UPDATE items SET id = 2");
    settle();
    assertRows("sales", List.of("7 2"), hq);
  }

  @Test
  void aKeyThatACascadeHasFreedAtAShopIsStillTakenAbove() {
    schema = List.of(ITEMS, SALES.formatted("CASCADE"));
    Member hq =
        root(
            Engine.H2,
            node ->
                node.table("items", Flow.DOWN)
                    .table("sales", Flow.UP)
                    .rows("items", (child, row) -> !row.isNull("name")));
    hq.run("INSERT INTO items VALUES (1, 'tea'), (2, 'jam')");
    Member shop = child(hq, "SHOP", Engine.SQLITE);
    shop.run("INSERT INTO sales VALUES (7, 1)");
    settle();
    hq.run("UPDATE items SET name = NULL WHERE id = 1");
    hq.node.reload("SHOP");
    settle();
    shop.run("INSERT INTO sales VALUES (7, 2)");
    settle();
    shop.run("UPDATE sales SET item = NULL");
    settle();
    assertRows("sales", List.of("7 1"), hq);
    assertThat(kept(hq)).containsExactly("DUPLICATE_KEY HQ.SHOP 7 null");
  }

  @Test
  void aTotalThatEachNodesTriggerKeepsIsNotDoubled() {
    schema =
        List.of(
            "CREATE TABLE items (id INT PRIMARY KEY, sold INT)",
            SALES.formatted("CASCADE"),
            "CREATE TRIGGER counted AFTER INSERT ON sales FOR EACH ROW BEGIN UPDATE items SET sold = sold + 1 WHERE id = NEW.item; END");
    Member hq =
        root(Engine.MARIADB, node -> node.table("items", Flow.BOTH).table("sales", Flow.BOTH));
    hq.run("INSERT INTO items VALUES (1, 0)", "INSERT INTO sales VALUES (1, 1)");
    Member shop = child(hq, "SHOP", Engine.SQLITE);
    assertRows("items", List.of("1 1"), hq, shop);
    for (Member member : List.of(shop, hq)) {
      member.run("INSERT INTO sales SELECT MAX(id) + 1, 1 FROM sales");
      settle();
    }
    assertRows("items", List.of("1 3"), hq, shop);
    assertThat(shop.node.status().notices()).doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @CsvSource({"UP, false, false", "BOTH, false, true", "BOTH, true, false"})
  void aNewLineOfAnOrderThatWasDeletedAboveIsALoser(Flow lines, boolean blind, boolean racing) {
    schema = List.of(ORDERS, LINES);
    Member hq =
        root(Engine.H2, node -> node.table("orders", Flow.BOTH).table("order_lines", lines));
    hq.run("INSERT INTO orders VALUES (1, 'A', 'x')");
    Member parent = blind ? region(hq, "RELAY", Engine.H2, true, node -> node) : hq;
    Member a = child(parent, "A", Engine.H2);
    Member b = child(parent, "B", Engine.H2);
    a.run("INSERT INTO order_lines VALUES (1, 1, 'known')");
    settle();
    hq.run("DELETE FROM orders");
    Runnable write = () -> a.run("INSERT INTO order_lines VALUES (1, 2, 'late')");
    if (racing) {
      hq.afterNextRequest(write);
    } else {
      write.run();
    }
    settle();
    assertRows("order_lines", List.of(), hq, a, b);
    assertThat(members).allMatch(member -> kept(member).isEmpty());
    assertThat(losers(hq)).singleElement().asString().endsWith(".A 1 2 late");

    b.run("INSERT INTO orders VALUES (1, 'B', 'x')", "INSERT INTO order_lines VALUES (1, 1, 'b')");
    settle();
    assertRows("order_lines", List.of("1 1 b"), hq);
  }

  @Test
  void aTotalThatOnlyTheParentsTriggerKeepsReachesTheChild() {
    schema =
        List.of("CREATE TABLE items (id INT PRIMARY KEY, sold INT)", SALES.formatted("CASCADE"));
    Member hq =
        root(Engine.SQLITE, node -> node.table("items", Flow.BOTH).table("sales", Flow.BOTH));
    hq.run(
        "CREATE TRIGGER counted AFTER INSERT ON sales BEGIN UPDATE items SET sold = sold + 1 WHERE id = NEW.item; END");
    hq.restart();
    Member shop = child(hq, "SHOP", Engine.H2);
    shop.run("INSERT INTO items VALUES (1, 0)", "INSERT INTO sales VALUES (1, 1), (2, 1)");
    settle();
    assertRows("items", List.of("1 2"), hq, shop);
  }

  @Test
  void onlyTheOldVersionOfARejectedRowHoldsACascadeBack() {
    schema = List.of(ITEMS, SALES.formatted("CASCADE"));
    Member hq = root(Engine.H2, node -> node.table("items", Flow.DOWN).table("sales", Flow.DOWN));
    hq.run(
        "INSERT INTO items VALUES (1, 'tea'), (2, 'jam'), (3, 'oil')",
        "INSERT INTO sales VALUES (1, 1)");
    Member shop = child(hq, "SHOP", Engine.H2);
    shop.run("ALTER TABLE sales ADD CHECK (item <> 3)", "INSERT INTO sales VALUES (9, 2)");
    hq.run("INSERT INTO sales VALUES (2, 3)", "DELETE FROM items WHERE id = 2");
    settle();
    assertThat(kept(shop)).containsExactly("REJECTED HQ 2 3");

    hq.run("UPDATE sales SET item = 3", "DELETE FROM items WHERE id = 1");
    settle();
    assertRows("sales", List.of("1 1"), shop);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLineThatComesAsItsOrderLeavesIsThereWhenTheOrderReturns(boolean byTrigger) {
    schema = List.of(ORDERS, LINES);
    Member hq = root(Engine.H2, node -> ordersByShop(node, Flow.BOTH));
    hq.run(
        "INSERT INTO orders VALUES (1, 'A', 'x')", "INSERT INTO order_lines VALUES (1, 1, 'old')");
    if (byTrigger) {
      schema =
          List.of(
              ORDERS,
              LINES.replace(" ON DELETE CASCADE", ""),
              "CREATE TRIGGER tidy BEFORE DELETE ON orders BEGIN DELETE FROM order_lines WHERE order_id = OLD.id; END");
    }
    Member shop = child(hq, "A", Engine.SQLITE);
    hq.run("INSERT INTO order_lines VALUES (1, 2, 'new')", "UPDATE orders SET shop = 'B'");
    settle();
    assertRows("orders", List.of(), shop);
    hq.run("UPDATE orders SET shop = 'A'");
    settle();
    shop.node.replay();
    assertRows("order_lines", List.of("1 1 old", "1 2 new"), hq, shop);
  }
}
