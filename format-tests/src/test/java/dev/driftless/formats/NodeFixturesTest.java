package dev.driftless.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftless.transport.wire.WireWriter;
import java.util.HexFormat;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Goes on from what version 1 has left in two nodes. */
class NodeFixturesTest {
  private static final String ITEMS = "SELECT * FROM items ORDER BY id";

  private final H2 hq = new H2("hq").restoreFrom(Fixtures.V1.resolve("root.sql"));
  private final H2 shop = new H2("shop").restoreFrom(Fixtures.V1.resolve("child.sql"));

  @AfterEach
  void close() {
    hq.close();
    shop.close();
  }

  @Test
  void theLogTheQueueALoserAndAKeptChangeAreThere() {
    try (Tree tree = new Tree(hq, shop)) {
      assertThat(tree.root.losers())
          .extracting(loser -> loser.write().row().get("v"))
          .containsExactly("loser");
      assertThat(tree.child.kept()).hasSize(1);
      shop.execute("ALTER TABLE items DROP CONSTRAINT good");
      tree.child.replay();
      tree.sync();
      assertThat(tree.child.status().notices()).as("no reload").isEmpty();
    }
    assertThat(shop.rows(ITEMS))
        .containsExactly("1 winner", "2 kept", "3 logged", "4 queued")
        .isEqualTo(hq.rows(ITEMS));
  }

  @Test
  void aNewerValueIsRefusedByName() {
    hq.execute(
        "UPDATE \"driftless_state\" SET \"content\" = X'%s' WHERE \"space\" = 'node'"
            .formatted(HexFormat.of().formatHex(new WireWriter().putByte(2).finish())));
    assertThatThrownBy(
            () -> {
              try (Tree tree = new Tree(hq, shop)) {
                tree.sync();
              }
            })
        .hasMessageContainingAll("replication format version 2", "Upgrade Driftless");
  }
}
