package dev.driftless.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftless.core.ChangeBatch;
import dev.driftless.core.Pipeline;
import dev.driftless.core.Row;
import dev.driftless.core.StateStore;
import dev.driftless.core.StateView;
import dev.driftless.core.value.Kind;
import dev.driftless.transport.HttpReceiver;
import dev.driftless.transport.Spool;
import dev.driftless.transport.wire.WireReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Opens the files of version 1, and refuses the same files with a later version in them. */
class FixturesTest {
  @TempDir Path folder;

  private static byte[] read(String name) throws IOException {
    return Files.readAllBytes(Fixtures.V1.resolve(name));
  }

  @Test
  void aWireMessageHasEachKindOfValue() throws IOException {
    byte[] message = read("batch.wire");
    ChangeBatch batch = WireReader.open(message, 1 << 20).nextBatch();
    assertThat(batch.schema()).isEqualTo(Samples.kinds().schema());
    assertThat(batch.schema().kinds()).containsExactly(Kind.values());
    Row values = batch.rows().get(0);
    assertThat(IntStream.range(0, Samples.VALUES.size()).mapToObj(values::get).toArray())
        .isEqualTo(Samples.VALUES.toArray());
    assertThat(batch.rows().origin(0)).isEqualTo(Samples.ORIGIN);
    assertThat(batch.rows().stream().map(Row::isDeletion)).containsExactly(false, true, false);
    assertThat(batch.rows().get(2).get("DATE")).isEqualTo("x");

    message[4] = 2;
    assertThatThrownBy(() -> WireReader.open(message, 1 << 20))
        .hasMessageContaining("wire format version 2");
  }

  @Test
  void aRequestIsAnswered() throws IOException {
    byte[] hello = read("hello.request");
    try (HttpReceiver receiver =
        HttpReceiver.embedded()
            .sender("shop", Fixtures.KEY)
            .tables("items")
            .serving(Spool.in(folder))
            .start()) {
      assertThat(receiver.handle(new ByteArrayInputStream(hello)).status()).isEqualTo(200);
      hello[4] = 2;
      assertThat(receiver.handle(new ByteArrayInputStream(hello)).status()).isEqualTo(426);
    }
  }

  private List<String> drain(Path spool) {
    List<String> rows = new ArrayList<>();
    Host.run(
        Pipeline.named("down")
            .from(Spool.in(spool))
            .toRows(row -> rows.add(row.get("id") + " " + row.get("name") + " " + row.isDeletion()))
            .state(StateStore.directory(folder.resolve("reader"))));
    return rows;
  }

  @Test
  void aSpoolIsReadAndWrittenTo() throws IOException {
    Path spool = Fixtures.copy("spool", folder);
    Spool.in(spool).send(Samples.batch(Samples.ITEMS.subList(0, 1)));
    assertThat(drain(spool)).containsExactly("1 a false", "2 null true", "1 a false");
  }

  private static StateView view(Path state) {
    return StateStore.directory(state).view("up");
  }

  @Test
  void aStateDirectoryHasItsValuesInARunAndInTheManifest() {
    StateView state = view(Fixtures.copy("state", folder));
    assertThat(state.scan("space", null, 9))
        .extracting(entry -> new String(entry.value(), UTF_8))
        .containsExactly("x".repeat(66_000), "y");
  }

  @ParameterizedTest
  @CsvSource({"spool, .unit", "spool, manifest", "state, manifest", "state, .run"})
  void aNewerFileIsRefusedByName(String fixture, String ending) throws IOException {
    Path copy = Fixtures.copy(fixture, folder);
    Path file;
    try (Stream<Path> files = Files.walk(copy)) {
      file = files.filter(path -> path.toString().endsWith(ending)).findAny().orElseThrow();
    }
    byte[] bytes = Files.readAllBytes(file);
    bytes[7] = 2;
    Files.write(file, bytes);
    assertThatThrownBy(
            () -> {
              if (fixture.equals("spool")) {
                drain(copy);
              } else {
                view(copy).scan("space", null, 9);
              }
            })
        .hasMessageContainingAll(file.toString(), "format version 2", "Upgrade Driftless");
  }
}
