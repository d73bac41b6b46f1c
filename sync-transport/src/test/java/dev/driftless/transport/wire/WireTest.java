package dev.driftless.transport.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftless.core.ChangeBatch;
import dev.driftless.core.Purpose;
import dev.driftless.core.Rows;
import dev.driftless.core.TableSchema;
import dev.driftless.core.internal.StoredRows;
import dev.driftless.core.value.Bytes;
import dev.driftless.core.value.Field;
import dev.driftless.core.value.Kind;
import dev.driftless.core.value.Values;
import dev.driftless.transport.OddRows;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class WireTest {
  private static final int LIMIT = 1 << 20;
  private static final ChangeBatch BATCH =
      new ChangeBatch(OddRows.page(), Purpose.REPLACE, "orders#é", 1L << 60, 7, true, false, true);

  @Test
  void aBatchArrivesByteForByte() {
    WireWriter out = new WireWriter().putBatch(BATCH).putBatch(BATCH);
    for (byte[] message : List.of(out.finish(), out.finishUncompressed())) {
      WireReader in = WireReader.open(message, LIMIT);
      for (ChangeBatch batch : List.of(in.nextBatch(), in.nextBatch())) {
        assertThat(StoredRows.encode(batch.rows())).isEqualTo(StoredRows.encode(BATCH.rows()));
        assertThat(batch).usingRecursiveComparison().ignoringFields("rows").isEqualTo(BATCH);
      }
      in.end();
    }
    assertThat(out.finish().length).isLessThan(out.size() / 4);
  }

  @Test
  void contentThatDoesNotShrinkIsStored() {
    byte[] noise = new byte[100_000];
    new Random(1).nextBytes(noise);
    byte[] message = new WireWriter().putBytes(noise).finish();
    assertThat(message).hasSize(Packing.HEADER_BYTES + 4 + noise.length);
    assertThat(WireReader.open(message, LIMIT).nextBytes()).isEqualTo(noise);
  }

  @Test
  void aLargeMessageThatIsMostlyNoiseStillShrinksByTheRest() {
    byte[] content = new byte[400_000];
    new Random(1).nextBytes(content);
    Arrays.fill(content, 300_000, 340_000, (byte) 0);
    byte[] message = new WireWriter().putBytes(content).finish();
    assertThat(message).hasSizeLessThan(365_000);
    assertThat(WireReader.open(message, 1 << 20).nextBytes()).isEqualTo(content);
  }

  @Test
  void aNewerVersionIsRefusedByName() {
    byte[] message = new WireWriter().finish();
    message[4] = 2;
    assertThatThrownBy(() -> WireReader.open(message, LIMIT)).hasMessageContaining("version 2");
  }

  @Test
  void theLimitHoldsAfterDecompressionWhateverTheHeaderClaims() {
    byte[] bomb = new WireWriter().putBytes(new byte[8 * LIMIT]).finish();
    assertThat(bomb.length).isLessThan(LIMIT / 10);
    assertThatThrownBy(() -> WireReader.open(bomb, LIMIT))
        .hasMessageContaining("the limit is " + LIMIT);
    ByteBuffer.wrap(bomb).putInt(6, LIMIT);
    assertThatThrownBy(() -> WireReader.open(bomb, LIMIT)).hasMessageContaining("not of the size");
  }

  @Test
  void theLimitHoldsForRowsThatGrowAsTheyAreUnpacked() {
    TableSchema nulls = TableSchema.named("t").column("a", Kind.TEXT).column("b", Kind.TEXT);
    WireWriter out =
        new WireWriter()
            .putRows(Rows.of(nulls, Collections.nCopies(1000, nulls.row(null, "x".repeat(3)))));
    assertThat(WireReader.open(out.finish(), out.size()).nextRows().count()).isEqualTo(1000);
    WireReader in = WireReader.open(out.finish(), out.size() - 1);
    assertThatThrownBy(in::nextRows).hasMessageContaining("the limit is");
  }

  @Test
  void manyTinyItemsAreRefused() {
    WireWriter out = new WireWriter();
    byte[] message =
        out.putList(Collections.nCopies(WireReader.MAX_ITEMS + 1, 0), out::putByte).finish();
    WireReader in = WireReader.open(message, WireReader.DEFAULT_LIMIT);
    assertThatThrownBy(() -> in.nextList(in::nextByte)).hasMessageContaining("too many");
  }

  @Test
  void aDamagedMessageGivesReadableRowsOrOurOwnError() {
    Random random = new Random(5);
    WireWriter out = new WireWriter().putBatch(BATCH);
    List<byte[]> sound = List.of(out.finish(), out.finishUncompressed(), out.finishUncompressed());
    int refused = 0;
    for (int i = 0; i < 6000; i++) {
      byte[] message = sound.get(i % 3).clone();
      for (int changes = 1 + random.nextInt(2); changes > 0; changes--) {
        message[random.nextInt(message.length)] =
            (byte) (random.nextBoolean() ? random.nextInt() : random.nextInt(4) - 2);
      }
      try {
        readEveryValue(
            WireReader.open(
                    i % 50 == 0 ? Arrays.copyOf(message, random.nextInt(message.length)) : message,
                    LIMIT)
                .nextBatch()
                .rows());
      } catch (WireException e) {
        refused++;
      }
    }
    assertThat(refused).isBetween(2000, 5900);
  }

  private static void readEveryValue(Rows rows) {
    Kind[] kinds = rows.schema().kinds();
    Bytes text = new Bytes(1024);
    for (int row = 0; row < rows.count(); row++) {
      Field field = rows.open(row, new Field());
      for (Kind kind : kinds) {
        if (!field.advance(kind).isNull()) {
          Values.appendText(field, text);
        }
      }
    }
  }
}
