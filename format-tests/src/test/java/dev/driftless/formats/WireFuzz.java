package dev.driftless.formats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.core.ChangeBatch;
import dev.driftless.core.Row;
import dev.driftless.core.Rows;
import dev.driftless.core.value.Bytes;
import dev.driftless.core.value.Misfit;
import dev.driftless.transport.wire.WireException;
import dev.driftless.transport.wire.WireReader;
import dev.driftless.transport.wire.WireWriter;
import java.util.Optional;
import java.util.stream.IntStream;

/** A message is refused, or is a batch whose values can all be read, and be sent on unchanged. */
public final class WireFuzz {
  private static final int LIMIT = 1 << 20;

  private WireFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) {
    batch(input)
        .ifPresent(
            batch -> {
              readEveryValue(batch.rows());
              WireWriter out = new WireWriter().putBatch(batch);
              ChangeBatch again = WireReader.open(out.finish(), 2 * LIMIT).nextBatch();
              assertThat(new WireWriter().putBatch(again).finishUncompressed())
                  .isEqualTo(out.finishUncompressed());
            });
  }

  static Optional<ChangeBatch> batch(byte[] input) {
    try {
      return Optional.of(WireReader.open(message(input), LIMIT).nextBatch());
    } catch (WireException refused) {
      return Optional.empty();
    }
  }

  /** Input that does not start as a message is the content of one, so that its size is right. */
  static byte[] message(byte[] input) {
    return input.length > 0 && input[0] == 'D'
        ? input
        : new Bytes(16).putAscii("DRFW\1\0").putInt(input.length).put(input).toArray();
  }

  static void readEveryValue(Rows rows) {
    int[] all = IntStream.range(0, rows.schema().columns().size()).toArray();
    for (Row row : rows) {
      assertThat(row.describe(all)).isNotEmpty();
      for (int column : all) {
        try {
          row.get(column);
        } catch (IllegalArgumentException costsOnlyItsRow) {
          assertThat(costsOnlyItsRow).hasCauseInstanceOf(Misfit.class);
        }
      }
    }
  }
}
