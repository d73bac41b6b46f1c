package dev.driftless.formats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.core.ChangeBatch;
import dev.driftless.core.SyncException;
import dev.driftless.jdbc.JdbcWriter;
import dev.driftless.transport.HttpReceiver;
import dev.driftless.transport.HttpTransport;
import dev.driftless.transport.Spool;
import dev.driftless.transport.channel.Caller;
import dev.driftless.transport.channel.ChannelClient;
import dev.driftless.transport.channel.ChannelOptions;
import dev.driftless.transport.channel.Key;
import java.io.ByteArrayInputStream;
import java.io.IOException;

/** A request gets an answer or our own error, and leaves a table that is not exposed alone. */
public final class ReceiverFuzz {
  private static final Key KEY = Key.parse(Fixtures.KEY);
  private static H2 target;
  private static HttpReceiver receiver;
  private static ChannelClient client;
  private static HttpTransport transport;
  private static long epoch;

  private ReceiverFuzz() {}

  public static void fuzzerInitialize() {
    target = new H2("receiver");
    target.execute("CREATE TABLE secrets (id int PRIMARY KEY); INSERT INTO secrets VALUES (7)");
    receiver =
        HttpReceiver.on(Fixtures.LOOPBACK, Fixtures.KEY)
            .tables("items", "kinds")
            .maxBytes(1 << 20)
            .into(JdbcWriter.into(target.database).createMissingTables())
            .serving(Spool.in(Fixtures.copy("spool", Fixtures.scratch())))
            .start();
    client =
        new ChannelClient(receiver::uri, () -> new Caller(KEY.id(), KEY), ChannelOptions.DEFAULT);
    transport = HttpTransport.to(receiver.uri(), Fixtures.KEY);
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    assertThat(receiver.handle(new ByteArrayInputStream(input)).status()).isIn(200, 403, 426);
    try {
      WireFuzz.batch(input)
          .ifPresentOrElse(ReceiverFuzz::apply, () -> client.call(WireFuzz.message(input)));
    } catch (SyncException refused) {
      assertThat(refused).hasMessageNotContainingAny("Its log says more", "No answer");
    }
    assertThat(target.rows("SELECT * FROM secrets")).containsExactly("7");
  }

  private static void apply(ChangeBatch batch) {
    target.execute("DROP TABLE IF EXISTS \"items\", \"kinds\"");
    transport.send(
        new ChangeBatch(
            batch.rows(), batch.purpose(), "s", ++epoch, 0, batch.netChanges(), true, true));
  }

  public static void fuzzerTearDown() {
    receiver.close();
    target.close();
  }
}
