package dev.driftless.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftless.core.BatchWriter;
import dev.driftless.core.ChangeBatch;
import dev.driftless.core.Checkpoint;
import dev.driftless.core.Purpose;
import dev.driftless.core.Reject;
import dev.driftless.core.Row;
import dev.driftless.core.Rows;
import dev.driftless.hashing.RowHashes;
import dev.driftless.hashing.Synchronize;
import dev.driftless.hashing.SynchronizeReport;
import dev.driftless.replication.Child;
import dev.driftless.testkit.contract.Items;
import dev.driftless.transport.HttpReceiver;
import dev.driftless.transport.HttpTransport;
import dev.driftless.transport.Spool;
import dev.driftless.transport.wire.WireReader;
import dev.driftless.transport.wire.WireWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Stated limits, at their edge and just past it. */
class LimitsTest {
  private static final String STATEMENT = "synchronize copy from customers ";

  private final H2 shop = H2.shop("limits");
  @TempDir Path folder;

  @AfterEach
  void close() {
    shop.close();
  }

  private static void assertEdge(int most, String message, IntConsumer use) {
    use.accept(most);
    assertThatThrownBy(() -> use.accept(most + 1)).hasMessageContaining(message);
  }

  /** Repeats a piece for as long as it fits, which is the most work that a text can be. */
  private static String filled(String start, String piece, String end, int length) {
    int room = length - start.length() - end.length();
    return start + piece.repeat(room / piece.length()) + " ".repeat(room % piece.length()) + end;
  }

  @Test
  void aStatementHasAMebicharacter() {
    assertEdge(
        1 << 20,
        "at most 1048576 characters",
        length ->
            Synchronize.statement(
                filled(STATEMENT, "except id ", "", length), shop.database, Map.of()));
  }

  private void read(String json) {
    try {
      RowHashes.fromFile(shop.database, Files.writeString(folder.resolve("h.json"), json));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void aHashingFileHasFourMebibytes() {
    String start = "{\"BaseEntity\": \"orders\", \"LyncEntities\": [";
    assertEdge(4 << 20, "at most 4 MiB", length -> read(filled(start, "\"lines\",", "]}", length)));
  }

  private void filter(String text) {
    read("{\"BaseEntity\": \"orders\", \"Filter\": \"" + text + "\"}");
  }

  @Test
  void aFilterNestsAHundredDeep() {
    assertEdge(100, "100 deep", depth -> filter("(".repeat(depth) + "id > 0" + ")".repeat(depth)));
    assertThatThrownBy(() -> filter("(".repeat(99_000) + "id > 0" + ")".repeat(99_000)))
        .hasMessageContaining("100 deep");
    assertThatThrownBy(() -> filter("id > 0" + " /*".repeat(1 << 20)))
        .hasMessageContaining("no end");
  }

  @Test
  void aDryRunListsAThousandKeys() {
    shop.execute("INSERT INTO customers (id) SELECT x FROM SYSTEM_RANGE(1, 1001)");
    SynchronizeReport plan = Synchronize.statement(STATEMENT, shop.database, Map.of()).dryRun();
    assertThat(plan.inserted()).isEqualTo(1001);
    assertThat(plan.differences()).hasSize(1000);
  }

  @Test
  void aMessageHasTwoMebiItems() {
    assertEdge(
        1 << 21,
        "too many",
        count -> {
          WireWriter out = new WireWriter();
          out.putList(Collections.nCopies(count, 0), out::putByte);
          WireReader in = WireReader.open(out.finishUncompressed(), 4 << 20);
          in.nextList(in::nextByte);
        });
  }

  @Test
  void aUnitReturnsAHundredThousandRejects() {
    BatchWriter refusing =
        () ->
            (state, outcomes) ->
                batch ->
                    batch
                        .rows()
                        .forEach(row -> outcomes.rejected(new Reject(row, "", "", "", "no", true)));
    try (HttpReceiver receiver =
        HttpReceiver.on(Fixtures.LOOPBACK, Fixtures.KEY).tables("items").into(refusing).start()) {
      HttpTransport http = HttpTransport.to(receiver.uri(), Fixtures.KEY);
      assertEdge(
          100_000,
          "more bad rows than a reply can hold",
          count -> {
            List<Row> rows =
                IntStream.range(0, count).mapToObj(id -> Items.SCHEMA.row(id, "")).toList();
            ChangeBatch batch =
                new ChangeBatch(
                    Rows.of(Items.SCHEMA, rows), Purpose.CHANGES, "s", count, 0, true, true, true);
            assertThat(http.send(batch).rejected()).hasSize(count);
          });
    }
  }

  @Test
  void settingsAreCheckedAtOnce() {
    assertEdge(60_000, "at most 60000 bytes", length -> Checkpoint.of(1, new byte[length]));
    assertEdge(6, "6", length -> Child.named("N".repeat(length), Fixtures.KEY));
    assertEdge(1 << 30, "to 1 GiB", Spool.in(folder)::maxBytes);
    assertEdge(-4096, "at least 4,096", bytes -> Spool.in(folder).capacity(-bytes));
  }
}
