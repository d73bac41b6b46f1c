package dev.driftless.replication;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftless.testkit.Engine;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys that each database spells, compares or generates in its own way. */
class KeysTest extends TreeFixture {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aKeyIsOneRowHoweverEachDatabaseHoldsIt(boolean blind) {
    String table =
        "CREATE TABLE items (u %s, d DATE, t %s, c CHAR(5), n NUMERIC(6,2), b BOOLEAN, name VARCHAR(40), PRIMARY KEY (u, d, t, c, n, b))";
    schema = List.of(table.formatted("UUID", "TIMESTAMP(3)"));
    Member hq = root(Engine.POSTGRESQL);
    hq.run(
        "INSERT INTO items VALUES ('a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '2020-02-29', '2020-01-01 10:00:00.5', 'ab', 1.5, TRUE, 'x')");
    Member parent = blind ? region(hq, "RELAY", Engine.H2, true, node -> node) : hq;
    schema = List.of(table.formatted("CHAR(36)", "DATETIME(6)"));
    Member a = child(parent, "A", Engine.MARIADB);
    schema = List.of(table.formatted("TEXT", "TIMESTAMP"));
    Member b = child(parent, "B", Engine.SQLITE);
    int round = 0;
    for (List<Member> order : List.of(List.of(a, b, hq), List.of(hq, b, a), List.of(a, hq, b))) {
      for (Member member : order) {
        member.run("UPDATE items SET name = '" + ++round + "'");
      }
      parent.sync();
      settle();
      for (Member member : order) {
        assertThat(member.query("SELECT name FROM items"))
            .as("at %s", member)
            .containsExactly("" + round);
      }
    }
    assertThat(members).allMatch(member -> kept(member).isEmpty());
  }

  @Test
  void r5KeysThatDifferOnlyInCaseAreNotMergedWhereCaseIsIgnored() {
    schema = List.of("CREATE TABLE items (id VARCHAR(9) PRIMARY KEY, name VARCHAR(40))");
    Member hq = root(Engine.MARIADB);
    Member shop = child(hq, "SHOP", Engine.MARIADB);
    hq.run("INSERT INTO items VALUES ('abc', 'hq')");
    shop.run("INSERT INTO items VALUES ('ABC', 'shop')");
    settle();
    assertRows("items", List.of("abc hq"), hq);
    assertRows("items", List.of("ABC shop"), shop);
    assertThat(kept(hq)).containsExactly("REJECTED HQ.SHOP ABC shop");

    shop.run("UPDATE items SET id = 'ABD'");
    settle();
    shop.node.replay();
    assertRows("items", List.of("abc hq", "ABD shop"), hq, shop);
    assertThat(members).allMatch(member -> kept(member).isEmpty());
  }

  @Test
  void aKeyWhoseCaseIsChangedKeepsItsRowAndWhatRefersToIt() {
    schema =
        List.of(
            "CREATE TABLE items (id VARCHAR(9) PRIMARY KEY, name VARCHAR(40))",
            "CREATE TABLE sales (id INT PRIMARY KEY, item VARCHAR(9), FOREIGN KEY (item) REFERENCES items (id) ON DELETE CASCADE ON UPDATE CASCADE)");
    Member hq =
        root(Engine.MARIADB, node -> node.table("items", Flow.BOTH).table("sales", Flow.BOTH));
    hq.run("INSERT INTO items VALUES ('abc', 'x')", "INSERT INTO sales VALUES (1, 'abc')");
    Member shop =
        child(hq, "SHOP", Engine.MARIADB, child -> child.recordsPerRequest(1), node -> node);
    for (String key : List.of("ABC", "abc", "Abc", "abc")) {
      (key.equals("ABC") ? shop : hq).run("UPDATE items SET id = '" + key + "'");
      if (key.equals("Abc")) {
        hq.node.reload("SHOP");
      }
      settle();
      assertRows("items", List.of(key + " x"), hq, shop);
      assertRows("sales", List.of("1 " + key), hq, shop);
    }
    assertThat(members).allMatch(member -> kept(member).isEmpty());
  }

  @Test
  void aChildCannotReachAnothersRowByAnotherSpellingOfItsKey() {
    schema = List.of("CREATE TABLE items (id VARCHAR(9) PRIMARY KEY, name VARCHAR(40))");
    Member hq =
        root(
            Engine.MARIADB,
            node ->
                node.table("items", Flow.BOTH)
                    .rows("items", (child, row) -> child.name().equals(row.getString("name"))));
    hq.run("INSERT INTO items VALUES ('abc', 'B')");
    Member shop = child(hq, "A", Engine.MARIADB);
    for (String change :
        List.of(
            "INSERT INTO items VALUES ('ABC', 'A')",
            "UPDATE items SET id = 'Abc'",
            "DELETE FROM items")) {
      shop.run(change);
      settle();
      assertRows("items", List.of("abc B"), hq);
    }
  }

  @ParameterizedTest
  @CsvSource({"MARIADB, AUTO_INCREMENT", "MYSQL, AUTO_INCREMENT", "SQLITE, AUTOINCREMENT"})
  void r5ShopsThatOnlySendCountWithinTheirRanges(Engine engine, String generated) {
    Member hq = root(Engine.H2, node -> node.table("items", Flow.UP));
    schema =
        List.of("CREATE TABLE items (id INTEGER PRIMARY KEY " + generated + ", name VARCHAR(40))");
    Member shop = child(hq, "A", engine, child -> child.keyRange(1001, 1999), node -> node);
    for (int round = 0; round < 2; round++) {
      assertThat(shop.node.status().notices()).isEmpty();
      shop.run("INSERT INTO items (name) VALUES ('a')");
      shop.restart();
      shop.sync();
    }
    assertRows("items", List.of("1001 a", "1002 a"), hq);
  }

  @Test
  void aSqliteKeyWithoutACounterIsReported() {
    schema = List.of("CREATE TABLE items (id INTEGER PRIMARY KEY, name VARCHAR(40))");
    Member hq = root(Engine.H2, node -> node.table("items", Flow.UP));
    Member shop = child(hq, "A", Engine.SQLITE, child -> child.keyRange(1001, 1999), node -> node);
    assertThat(shop.node.status().notices()).singleElement().asString().contains("nextKey");
  }

  @Test
  void r5AMariaDbSequenceKeepsToItsRange() {
    Member hq = root(Engine.H2);
    schema =
        List.of(
            "CREATE SEQUENCE ids",
            "CREATE TABLE items (id INT PRIMARY KEY DEFAULT NEXTVAL(ids), name VARCHAR(40))");
    Member shop = child(hq, "A", Engine.MARIADB, child -> child.keyRange(1001, 1002), node -> node);
    hq.run("INSERT INTO items VALUES (9000, 'hq')");
    for (int round = 0; round < 2; round++) {
      shop.run("INSERT INTO items (name) VALUES ('a')");
      shop.restart();
      shop.sync();
    }
    assertRows("items", List.of("1001 a", "1002 a", "9000 hq"), hq, shop);
    assertThat(shop.node.status().notices()).isEmpty();
    assertThatThrownBy(() -> shop.run("INSERT INTO items (name) VALUES ('past')"))
        .rootCause()
        .hasMessageContaining("run out");
  }
}
