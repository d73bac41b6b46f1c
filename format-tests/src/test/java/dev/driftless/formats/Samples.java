package dev.driftless.formats;

import dev.driftless.core.ChangeBatch;
import dev.driftless.core.Origin;
import dev.driftless.core.Purpose;
import dev.driftless.core.Row;
import dev.driftless.core.Rows;
import dev.driftless.core.TableSchema;
import dev.driftless.core.value.Kind;
import dev.driftless.testkit.contract.Items;
import dev.driftless.transport.channel.Caller;
import dev.driftless.transport.channel.ChannelClient;
import dev.driftless.transport.channel.ChannelOptions;
import dev.driftless.transport.channel.Key;
import dev.driftless.transport.wire.WireReader;
import dev.driftless.transport.wire.WireWriter;
import java.math.BigDecimal;
import java.net.URI;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;

/** What the fixtures hold. */
final class Samples {
  /** A value of each kind, in the order of their codes. */
  static final List<Object> VALUES =
      List.of(
          true,
          (short) -3,
          Integer.MIN_VALUE,
          Long.MAX_VALUE,
          new BigDecimal("-12345.670"),
          0.1f,
          Double.NaN,
          "\u00e9".repeat(150),
          new byte[] {0, -1},
          LocalDate.of(1582, 10, 10),
          LocalTime.of(1, 2, 3, 4),
          LocalDateTime.of(2024, 2, 29, 13, 0),
          OffsetDateTime.parse("2024-02-29T13:00:00.25+05:45"),
          new UUID(-1, 1),
          "{\"a\": 1}",
          "101",
          "(1,2)");

  static final Origin ORIGIN = new Origin("HQ.NZ", 7);
  static final List<Row> ITEMS = List.of(Items.SCHEMA.row(1, "a"), Items.SCHEMA.deletion(2));

  private Samples() {}

  /** The values, NULLs as a deletion, and text in every column. */
  static ChangeBatch kinds() {
    TableSchema schema = TableSchema.named("kinds");
    for (int code = 0; code < VALUES.size(); code++) {
      schema = schema.column(Kind.of(code).name(), Kind.of(code));
    }
    schema = schema.identifiedBy("INT32");
    Object[] texts = new Object[VALUES.size()];
    Arrays.fill(texts, "x");
    return batch(
        List.of(schema.row(VALUES.toArray()).from(ORIGIN), schema.deletion(5), schema.row(texts)));
  }

  static ChangeBatch batch(List<Row> rows) {
    return new ChangeBatch(
        Rows.of(rows.get(0).schema(), rows), Purpose.CHANGES, "s", 1, 0, false, true, true);
  }

  static ChannelClient client(URI uri) {
    Key key = Key.parse(Fixtures.KEY);
    return new ChannelClient(() -> uri, () -> new Caller(key.id(), key), ChannelOptions.DEFAULT);
  }

  /** Pushes a row as a sender whose process keeps its name, and returns the reply. */
  static WireReader push(URI uri) {
    ChannelClient client = client(uri);
    byte[] open = new WireWriter().putByte(1).putString("up").putString("process").finish();
    long token = WireReader.open(client.call(open), 1024).nextLong();
    ChangeBatch label =
        new ChangeBatch(
            Rows.of(Items.SCHEMA, List.of()), Purpose.CHANGES, "s", 1, 0, false, true, true);
    WireWriter request = new WireWriter().putByte(4).putString("up").putLong(token);
    request.putLong(5000).putLong(0).putBoolean(false).putBatch(label);
    request.putBytes(new WireWriter().putRows(batch(ITEMS.subList(0, 1)).rows()).finish());
    return WireReader.open(client.call(request.finish()), 1024);
  }
}
