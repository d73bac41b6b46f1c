package dev.driftless.replication;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftless.core.SyncException;
import dev.driftless.jdbc.Database;
import dev.driftless.testkit.Engine;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecoveryTest extends TreeFixture {
  @ParameterizedTest
  @EnumSource(names = {"SQLITE", "H2"})
  void r3ARestoredChildsNewWritesArriveAndItGetsItsOldOnesBack(Engine engine) {
    Member hq = root(Engine.H2);
    Member shop = child(hq, "SHOP", engine);
    shop.run("INSERT INTO items VALUES (1, 'queued in the backup')");
    Runnable restore = shop.backUp();
    for (int id = 2; id <= 3; id++) {
      shop.run("INSERT INTO items VALUES (" + id + ", 'lost')");
      shop.sync();
    }
    shop.run("UPDATE items SET name = 'newer' WHERE id = 1");
    shop.sync();
    restore.run();

    hq.network = request -> null;
    for (int id = 3; id <= 8; id++) {
      shop.run("INSERT INTO items VALUES (" + id + ", 'new')");
      assertThatThrownBy(shop::sync).isInstanceOf(SyncException.class);
    }
    assertThat(shop.node.status().recordsUnsent()).isEqualTo(7);
    hq.network = hq::deliver;
    settle();

    assertRows(
        "items",
        List.of("1 newer", "2 lost", "3 lost", "4 new", "5 new", "6 new", "7 new", "8 new"),
        hq);
    assertRows(
        "items",
        List.of("1 newer", "2 lost", "3 new", "4 new", "5 new", "6 new", "7 new", "8 new"),
        shop);
    assertThat(kept(hq)).containsExactly("DUPLICATE_KEY HQ.SHOP 3 new");
    assertThat(List.of(hq, shop))
        .allMatch(
            member -> member.node.status().notices().toString().contains("restored from a backup"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void r3ARestoredRootGetsItsChildrensRowsAgain(boolean purged) {
    Member hq = root(Engine.SQLITE);
    hq.run("INSERT INTO items VALUES (1, 'old')");
    Member relay = region(hq, "RELAY", Engine.H2, true, node -> node);
    Member a = child(relay, "A", Engine.H2);
    Member b = child(hq, "B", Engine.H2);
    Runnable restore = hq.backUp();
    a.run("INSERT INTO items VALUES (2, 'a')", "UPDATE items SET name = 'changed' WHERE id = 1");
    b.run("INSERT INTO items VALUES (3, 'b')");
    hq.run("INSERT INTO items VALUES (4, 'lost with the root')");
    settle();
    if (purged) {
      members.forEach(member -> member.node.purge());
    }
    restore.run();
    for (int id = 5; id <= 9; id++) {
      hq.run("INSERT INTO items VALUES (" + id + ", 'new')");
      hq.sync();
    }
    settle();
    assertRows(
        "items",
        List.of("1 changed", "2 a", "3 b", "5 new", "6 new", "7 new", "8 new", "9 new"),
        hq,
        a,
        b);
    assertThat(b.node.status().notices()).anyMatch(notice -> notice.contains("Reloaded"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void r3ARestoredRegionCatchesUpFromBothSides(boolean blind) {
    Member hq = root(Engine.H2);
    Member region = region(hq, "REGION", Engine.SQLITE, blind, node -> node);
    Member shop = child(region, "SHOP", Engine.H2);
    Runnable restore = region.backUp();
    shop.run("INSERT INTO items VALUES (1, 'shop')");
    hq.run("INSERT INTO items VALUES (2, 'hq')");
    settle();
    shop.run(
        "UPDATE items SET name = 'twice' WHERE id = 1",
        "INSERT INTO items VALUES (3, 'only as far as the region')");
    shop.sync();
    shop.node.purge();
    restore.run();
    settle();
    assertRows("items", List.of("1 twice", "2 hq", "3 only as far as the region"), hq, shop);
    assertThat(members).allMatch(member -> kept(member).isEmpty());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void r4AnInactiveNodeSendsItsRowsAndThenReloads(boolean blind) {
    Member hq = root(Engine.H2);
    hq.run("INSERT INTO items VALUES (1, 'x'), (2, 'x'), (3, 'x')");
    Member parent = blind ? region(hq, "RELAY", Engine.H2, true, node -> node) : hq;
    Member idle = child(parent, "IDLE", Engine.H2);
    Member away = child(parent, "AWAY", Engine.SQLITE);
    away.run(
        "INSERT INTO items VALUES (4, 'unsent')", "UPDATE items SET name = 'early' WHERE id = 2");
    hq.run("DELETE FROM items WHERE id = 1", "UPDATE items SET name = 'hq' WHERE id IN (2, 3)");
    away.run("UPDATE items SET name = 'late' WHERE id = 3");
    parent.sync();
    idle.sync();
    parent.sync();

    parent.node.purge();
    assertThat(parent.node.status().recordsLogged())
        .as("an active child holds the log")
        .isEqualTo(3);
    assertThat(parent.node.status().children())
        .extracting(ChildStatus::recordsBehind)
        .containsExactly(3L, 0L);
    parent.node.deactivate("away");
    parent.node.purge();
    assertThat(parent.node.status().recordsLogged()).isZero();
    assertThatThrownBy(away::sync).hasMessageContaining("AWAY is inactive");
    assertThat(parent.node.registry())
        .filteredOn(node -> !node.active())
        .extracting(NodeInfo::name)
        .containsExactly("AWAY");

    parent.node.activate("AWAY");
    away.sync();
    settle();
    assertRows("items", List.of("2 hq", "3 late", "4 unsent"), hq, idle, away);
    assertThat(away.node.status().notices()).anyMatch(notice -> notice.contains("Reloaded"));
    assertThat(idle.node.status().notices()).isEmpty();
  }

  @Test
  void rowsThatAChildHadBeforeItJoinedGoUpOrAreRecorded() {
    schema = List.of(ITEMS, ORDERS);
    Member hq = root(Engine.H2, node -> node.table("items", Flow.DOWN).table("orders", Flow.BOTH));
    hq.run(
        "INSERT INTO items VALUES (1, 'hq')",
        "INSERT INTO orders VALUES (1, 'HQ', 'same'), (2, 'HQ', 'hq')");
    Member shop = member("SHOP", Engine.SQLITE, schema);
    shop.run(
        "INSERT INTO items VALUES (1, 'stale'), (2, 'extra')",
        "INSERT INTO orders VALUES (1, 'HQ', 'same'), (2, 'SHOP', 'other'), (3, 'SHOP', 'own')");
    enroll(hq, shop, child -> child, node -> node).sync();

    assertRows("items", List.of("1 hq"), hq, shop);
    assertThat(losers(shop)).containsExactly("HQ.SHOP 2 extra");
    assertRows("orders", List.of("1 HQ same", "2 HQ hq", "3 SHOP own"), hq);
    assertRows("orders", List.of("1 HQ same", "2 SHOP other", "3 SHOP own"), shop);
    assertThat(kept(hq)).containsExactly("DUPLICATE_KEY HQ.SHOP 2 SHOP other");
  }

  @Test
  void writesMadeWithoutTriggersGoUpAndUndoNothing() {
    Member hq = root(Engine.H2);
    hq.run("INSERT INTO items VALUES (1, 'x'), (2, 'x')");
    Member shop = child(hq, "SHOP", Engine.POSTGRESQL);
    shop.node.uninstall();
    assertThat(shop.query("SELECT tgname FROM pg_trigger WHERE NOT tgisinternal")).isEmpty();
    hq.run("UPDATE items SET name = 'hq' WHERE id = 1");
    shop.run(
        "UPDATE items SET name = 'unseen' WHERE id = 2", "INSERT INTO items VALUES (3, 'unseen')");
    shop.restart();
    settle();
    assertRows("items", List.of("1 hq", "2 unseen", "3 unseen"), hq, shop);
  }

  @Test
  void aTableThatTheRootAddsIsLoadedEverywhere() {
    Member hq = root(Engine.H2);
    Member shop =
        child(hq, "SHOP", Engine.SQLITE, child -> child, NodeBuilder::createMissingTables);
    hq.run(ORDERS, "INSERT INTO orders VALUES (1, 'HQ', 'a')");
    hq.builder = hq.builder.andThen(node -> node.table("orders", Flow.BOTH));
    hq.restart();
    shop.sync();
    shop.run("INSERT INTO orders VALUES (2, 'SHOP', 'b')");
    shop.sync();
    assertRows("orders", List.of("1 HQ a", "2 SHOP b"), hq, shop);
  }

  @Test
  void anInsertThatARestoredChildSendsAgainDoesNotBringADeletedRowBack() {
    Member hq = root(Engine.H2);
    Member shop = child(hq, "SHOP", Engine.SQLITE);
    shop.run("INSERT INTO items VALUES (1, 'x')");
    Runnable restore = shop.backUp();
    shop.sync();
    hq.run("DELETE FROM items");
    shop.sync();
    restore.run();
    settle();
    assertRows("items", List.of(), hq, shop);
  }

  @ParameterizedTest
  @EnumSource(names = {"SQLITE", "POSTGRESQL"})
  void deletedKeysAreForgottenAndAnOlderWriteStillLoses(Engine engine) {
    Member hq = root(engine);
    hq.run("INSERT INTO items VALUES (1, 'x'), (2, 'x'), (3, 'x')");
    Member away = child(hq, "AWAY", Engine.H2);
    away.run("UPDATE items SET name = 'early' WHERE id = 1");
    hq.run("DELETE FROM items WHERE id < 3");
    hq.sync();
    away.run("UPDATE items SET name = 'late' WHERE id > 1", "INSERT INTO items VALUES (4, 'new')");
    hq.node.deactivate("AWAY");
    hq.node.purge();
    String deleted = "SELECT COUNT(*) FROM driftless_version WHERE live = 0";
    assertThat(hq.query(deleted)).containsExactly("2");

    Function<Database, NodeBuilder> today = hq.builder;
    hq.builder = today.andThen(node -> node.skew(Duration.ofDays(32)));
    hq.restart();
    hq.node.purge();
    assertThat(hq.query(deleted)).containsExactly("0");

    hq.builder = today;
    hq.restart();
    hq.node.activate("AWAY");
    settle();
    assertRows("items", List.of("2 late", "3 late", "4 new"), hq, away);
    assertThat(losers(hq)).contains("HQ.AWAY 1 early");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aColumnThatAChildAddsFirstDoesNotEraseTheRootsValues(boolean roundBetween) {
    Member hq = root(Engine.SQLITE);
    hq.run("INSERT INTO items VALUES (1, 'x'), (2, 'x')");
    Member shop = child(hq, "SHOP", Engine.SQLITE);
    shop.run("UPDATE items SET name = 'shop' WHERE id = 2");
    shop.sync();
    shop.run("ALTER TABLE items ADD price INT");
    if (roundBetween) {
      settle();
      assertThat(kept(hq)).isEmpty();
    }
    hq.run("ALTER TABLE items ADD price INT DEFAULT 5");
    hq.sync();
    settle();
    members.forEach(member -> member.node.replay());
    settle();
    assertRows("items", List.of("1 x 5", "2 shop 5"), hq, shop);
  }

  @Test
  void aTableThatIsDroppedEverywhereStopsNoLink() {
    schema = List.of(ITEMS, ORDERS);
    Member hq = root(Engine.H2, node -> node.table("items", Flow.BOTH).table("orders", Flow.BOTH));
    Member shop = child(hq, "SHOP", Engine.SQLITE);
    members.forEach(
        member ->
            member.run("INSERT INTO orders VALUES (" + members.indexOf(member) + ", 'A', 'x')"));
    hq.sync();
    members.forEach(member -> member.run("DROP TABLE orders"));
    hq.builder = db -> Node.root(db, "HQ").table("items", Flow.BOTH);
    hq.restart();
    shop.run("INSERT INTO items VALUES (1, 'shop')");
    settle();
    assertRows("items", List.of("1 shop"), hq, shop);
  }
}
