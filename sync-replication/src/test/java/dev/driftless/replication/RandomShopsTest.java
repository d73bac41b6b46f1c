package dev.driftless.replication;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.testkit.Engine;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded histories of orders that move between shops, with lines that cascade. */
class RandomShopsTest extends TreeFixture {
  /** The lines that have been written, and that no application has deleted. */
  private final Set<String> lines = new TreeSet<>();

  private final Set<String> deletedOrders = new TreeSet<>();

  static IntStream seeds() {
    return IntStream.range(Integer.getInteger("firstSeed", 0), Integer.getInteger("seeds", 2));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void noLineIsLostAndEachShopEndsWithItsOwn(int seed) {
    Random random = new Random(seed);
    Flow flow = seed % 2 == 0 ? Flow.BOTH : Flow.UP;
    schema = List.of(ORDERS, LINES);
    UnaryOperator<NodeBuilder> byShop =
        node ->
            node.rows(
                "orders",
                (child, row) ->
                    child.name().equals("MID") || child.name().equals(row.getString("shop")));
    Member hq =
        root(
            Engine.H2,
            node -> byShop.apply(node).table("orders", Flow.BOTH).table("order_lines", flow));
    Member mid = region(hq, "MID", Engine.H2, seed % 4 == 1 || seed % 4 == 2, byShop);
    List<Member> shops =
        List.of(child(hq, "A", Engine.H2), child(mid, "B", Engine.H2), child(mid, "C", Engine.H2));
    for (int step = 1; step <= 120; step++) {
      int action = random.nextInt(100);
      Member shop = shops.get(random.nextInt(shops.size()));
      Member writer = action % 2 == 0 ? shop : hq;
      int pick = random.nextInt(1000);
      if (action < 8) {
        writer.run("INSERT INTO orders VALUES (%s, '%s', 'x')".formatted(step, shop.name));
      } else if (action < 30) {
        int pos = step;
        anOrder(flow == Flow.UP ? shop : writer, pick)
            .ifPresent(
                id -> {
                  (flow == Flow.UP ? shop : writer)
                      .run("INSERT INTO order_lines VALUES (%s, %s, 'x')".formatted(id, pos));
                  lines.add(id + " " + pos + " x");
                });
      } else if (action < 40) {
        anOrder(hq, pick)
            .ifPresent(
                id ->
                    hq.run("UPDATE orders SET shop = '%s' WHERE id = %s".formatted(shop.name, id)));
      } else if (action < 44) {
        anOrder(writer, pick)
            .ifPresent(
                id -> {
                  writer.run("DELETE FROM orders WHERE id = " + id);
                  deletedOrders.add(id);
                });
      } else if (action < 47) {
        (shop.name.equals("A") ? hq : mid).node.reload(shop.name);
      } else if (action < 52) {
        members.get(pick % members.size()).node.purge();
      } else {
        (action < 67 ? mid : shop).sync();
      }
    }
    for (int pass = 0; pass < 2; pass++) {
      settle();
      members.forEach(member -> member.node.replay());
    }
    settle();

    lines.removeIf(line -> deletedOrders.contains(line.split(" ", 2)[0]));
    assertThat(hq.rows("order_lines")).containsAll(lines);
    for (Member shop : shops) {
      String own = " WHERE shop = '" + shop.name + "'";
      assertRows("orders", hq.query("SELECT * FROM orders" + own), shop);
      if (flow == Flow.BOTH) {
        assertRows(
            "order_lines",
            hq.query("SELECT l.* FROM order_lines l JOIN orders ON id = order_id" + own),
            shop);
      }
    }
  }

  private static Optional<String> anOrder(Member member, int pick) {
    List<String> ids = member.query("SELECT id FROM orders");
    return ids.isEmpty() ? Optional.empty() : Optional.of(ids.get(pick % ids.size()));
  }
}
