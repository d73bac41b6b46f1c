package dev.driftless.replication;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftless.jdbc.Database;
import dev.driftless.testkit.Engine;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RegistryTest extends TreeFixture {
  @Test
  void theRegistryReplicatesDownWithoutKeysAndPositions() {
    Member hq =
        root(Engine.SQLITE, node -> node.table("items", Flow.BOTH).description("Head office"));
    Member north = region(hq, "north", Engine.SQLITE, false, node -> node);
    Member shop =
        child(
            north,
            "SHOP",
            Engine.SQLITE,
            child -> child.description("O'Hara's; Zürich"),
            node -> node);
    hq.node.register(Child.named("SOUTH", Node.newKey()));
    settle();
    members.forEach(member -> member.node.purge());

    assertThat(
            shop.query(
                "SELECT n.global_name, n.name, p.global_name, n.description, n.url, n.delay_millis FROM driftless_node n LEFT JOIN driftless_node p ON p.id = n.parent_id"))
        .containsExactly(
            "HQ HQ null Head office " + hq.url() + " 10000",
            "HQ.NORTH NORTH HQ null " + north.url() + " 10000",
            "HQ.NORTH.SHOP SHOP HQ.NORTH O'Hara's; Zürich null 10000",
            "HQ.SOUTH SOUTH HQ null null 10000");
    String known =
        "SELECT name FROM driftless_node WHERE COALESCE(secret, last_contact, last_received, last_sent) IS NOT NULL";
    assertThat(shop.query(known)).isEmpty();
    assertThat(north.query(known)).containsExactly("SHOP");

    ChildStatus seen = north.node.status().children().get(0);
    assertThat(seen.lastSent()).isEqualTo(shop.node.status().lastRetrieved());
    assertThat(seen.lastReceived()).isPositive();
    assertThat(seen.lastContact()).isPresent();
    north.restart();
    assertThat(north.node.status().children()).containsExactly(seen);
  }

  @Test
  void storedPositionsAreNotReliedOn() {
    Member hq = root(Engine.SQLITE);
    Member shop = child(hq, "SHOP", Engine.H2);
    hq.run(
        "INSERT INTO items VALUES (1, 'hq')",
        "UPDATE driftless_node SET last_contact = 1, last_sent = 9e18, last_received = 9e18");
    shop.run("INSERT INTO items VALUES (2, 'shop')");
    hq.restart();
    hq.node.purge();
    assertThat(hq.node.status().recordsLogged()).isZero();
    shop.sync();
    assertRows("items", List.of("1 hq", "2 shop"), hq, shop);
  }

  @Test
  void aNewUrlTakesEffectWithoutARestart() {
    Member hq = root(Engine.H2, node -> node.table("items", Flow.BOTH).listen(Member.LOOPBACK));
    Map<String, String> macros =
        new ConcurrentHashMap<>(Map.of("port", "" + hq.node.address().getPort()));
    Member shop = child(hq, "SHOP", Engine.H2, child -> child, node -> node.macros(macros::get));
    hq.node.url("http://127.0.0.1:${port}/");
    shop.sync();
    hq.requests.set(0);
    hq.run("INSERT INTO items VALUES (1, 'by the registry')");
    shop.sync();
    assertThat(hq.requests).hasValue(0);

    hq.network = request -> null;
    hq.builder = hq.builder.andThen(node -> node.url("http://127.0.0.1:${port}/"));
    hq.restart();
    macros.put("port", "" + hq.node.address().getPort());
    hq.run("INSERT INTO items VALUES (2, 'by the macro')");
    shop.restart();
    shop.sync();
    assertRows("items", List.of("1 by the registry", "2 by the macro"), shop);

    macros.clear();
    assertThatThrownBy(shop::sync).hasMessageContaining("${port}");
    assertThat(shop.node.status().lastError()).isPresent();
    shop.node.parentUrl("http://127.0.0.1:" + hq.node.address().getPort());
    shop.sync();
    assertThat(shop.node.status().lastError()).isEmpty();
  }

  @Test
  void onlyAChildsOwnKeyAdmitsIt() {
    Member hq = root(Engine.H2);
    hq.run("INSERT INTO items VALUES (1, 'private')");
    Member a = child(hq, "A", Engine.H2);
    Member b = enroll(hq, member("B", Engine.H2, schema), child -> child, node -> node);
    try (Node impostor = Node.child(b.database(), "B", hq.url(), a.key).build()) {
      assertThatThrownBy(impostor::sync).hasMessageContaining("403").hasMessageNotContaining(a.key);
    }
    assertRows("items", List.of(), b);

    String next = Node.newKey();
    hq.node.register(Child.named("A", next).alsoKey(" " + a.key + "\n"));
    a.sync();
    hq.node.register(Child.named("A", next));
    assertThatThrownBy(a::sync).hasMessageContaining("403");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "SEVENTH", "A.B", "A B", "É"})
  void aBadNameIsRefused(String name) {
    assertThatThrownBy(() -> Child.named(name, Node.newKey())).hasMessageContaining("1 to 6");
  }

  @Test
  void aGlobalNameHasAtMostFortyCharacters() {
    NodeInfo parent = null;
    for (int level = 0; level < 5; level++) {
      parent = Child.unkeyed("ABCDEF").under(parent);
    }
    NodeInfo deep = parent;
    assertThat(Child.unkeyed("ABCDE").under(deep).globalName()).hasSize(40);
    assertThatThrownBy(() -> Child.unkeyed("ABCDEF").under(deep))
        .hasMessageContaining("at most 40");
  }

  @Test
  void aWrongSetUpIsRefusedByName() {
    Member hq = root(Engine.H2);
    Database db = hq.database();
    hq.run("CREATE TABLE heap (a INT)");
    assertThatThrownBy(() -> Node.root(db, "HQ").table("heap", Flow.UP).build())
        .hasMessageContaining("primary key");
    assertThatThrownBy(() -> Node.root(db, "HQ").table("driftless_node", Flow.DOWN).build())
        .hasMessageContaining("cannot be replicated");
    assertThatThrownBy(
            () ->
                Node.root(db, "HQ")
                    .table("items", Flow.BOTH)
                    .rows("itmes", (child, row) -> false)
                    .build())
        .hasMessageContaining("itmes");
    assertThatThrownBy(() -> Node.root(db, "OTHER").table("items", Flow.BOTH).build())
        .hasMessageContaining("is node HQ");
    assertThatThrownBy(() -> Node.child(db, "A", "hq.example.com", hq.key))
        .hasMessageContaining("http://");

    Member shop = child(hq, "SHOP", Engine.H2);
    assertThatThrownBy(() -> shop.node.register(Child.named("TILL", hq.key)))
        .hasMessageContaining("needs url(...)");
    assertThatThrownBy(() -> shop.builder.apply(shop.database()).blind().build())
        .hasMessageContaining("must stay so");
    Member bare = enroll(hq, member("BARE", Engine.H2, List.of()), child -> child, node -> node);
    assertThatThrownBy(bare::sync).hasMessageContaining("ITEMS");
    bare.run("CREATE TABLE items (id INT, name VARCHAR(40) PRIMARY KEY)");
    assertThatThrownBy(bare::sync).hasMessageContaining("has the primary key [NAME] here");

    shop.run("UPDATE \"driftless_node\" SET \"format_version\" = 2");
    assertThatThrownBy(shop::restart).hasMessageContaining("format version 2");
  }

  @Test
  void sealedKeysAreOfNoUseToAReaderOfTheDatabase() {
    Member hq = root(Engine.SQLITE);
    Member a = child(hq, "A", Engine.H2);
    Function<Database, NodeBuilder> plain = hq.builder;
    String first = Node.newKey();
    String second = Node.newKey();
    hq.builder = plain.andThen(node -> node.sealKeysWith(first));
    hq.restart();
    Member b = child(hq, "B", Engine.H2, child -> child.alsoKey(Node.newKey()), node -> node);
    assertThat(hq.rows("driftless_node").toString()).doesNotContain(a.key, b.key);

    hq.builder = plain.andThen(node -> node.sealKeysWith(second, first));
    hq.restart();
    hq.builder = plain.andThen(node -> node.sealKeysWith(second));
    hq.restart();
    a.run("INSERT INTO items VALUES (1, 'a')");
    settle();
    assertRows("items", List.of("1 a"), b);
    assertThatThrownBy(() -> plain.apply(hq.database()).build())
        .hasMessageContaining("needs sealKeysWith");

    hq.run(
        "UPDATE driftless_node SET secret = (SELECT secret FROM driftless_node WHERE name = 'A') WHERE name = 'B'");
    assertThatThrownBy(hq::restart).hasMessageContaining("The key of HQ.B is sealed");
  }
}
