package dev.driftless.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftless.core.PipelineBuilder;
import dev.driftless.transport.json.JsonTransport;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.CharBuffer;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** An API that closes the connection on a request that is too large for it. */
class DroppingApiTest extends Rig {
  private final ServerSocket server =
      open(new ServerSocket(0, 0, InetAddress.getLoopbackAddress()));
  private final JsonTransport json =
      JsonTransport.to(URI.create("http://127.0.0.1:" + server.getLocalPort()));
  private final List<Integer> taken = new CopyOnWriteArrayList<>();
  private final Set<String> keys = ConcurrentHashMap.newKeySet();

  DroppingApiTest() throws IOException {}

  private void serve(int limit, boolean readingAll) {
    new Thread(
            () -> {
              while (!server.isClosed()) {
                try (Socket socket = server.accept()) {
                  answer(socket, limit, readingAll);
                } catch (IOException e) {
                  // The test is over, or the client has given up.
                }
              }
            })
        .start();
  }

  private void answer(Socket socket, int limit, boolean readingAll) throws IOException {
    BufferedReader in =
        new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
    int length = 0;
    for (String line = in.readLine(); line != null && !line.isEmpty(); line = in.readLine()) {
      String[] header = line.toLowerCase(Locale.ROOT).split(": ", 2);
      length = header[0].equals("content-length") ? Integer.parseInt(header[1]) : length;
      if (header[0].equals("idempotency-key")) {
        keys.add(header[1]);
      }
    }
    CharBuffer body = CharBuffer.allocate(length <= limit || readingAll ? length : 0);
    while (body.hasRemaining() && in.read(body) >= 0) {}
    if (length <= limit) {
      Pattern.compile("\"id\":(\\d+)")
          .matcher(body.flip())
          .results()
          .forEach(id -> taken.add(Integer.valueOf(id.group(1))));
    } else if (readingAll) {
      return;
    }
    String status = length <= limit ? "204 Taken" : "413 Too large\r\nContent-Length: 0";
    socket
        .getOutputStream()
        .write(("HTTP/1.1 " + status + "\r\nConnection: close\r\n\r\n").getBytes(ISO_8859_1));
  }

  private PipelineBuilder rowsOf(int bytes, JsonTransport to) {
    return sending(
            changes(
                IntStream.range(0, 64).mapToObj(id -> ITEMS.row(id, "x".repeat(bytes))).toList()),
            to)
        .pageSize(64, 32 << 20);
  }

  @Test
  void aRequestThatIsCutOffIsHalved() {
    serve(8 << 20, false);
    run(rowsOf(400_000, json.pageBytes(32 << 20)));
    assertThat(taken).isEqualTo(IntStream.range(0, 64).boxed().toList());
  }

  @Test
  void oneThatMayHaveBeenTakenKeepsItsKeyAndTheNextRunSendsSmallerOnes() {
    serve(100_000, true);
    assertThatThrownBy(() -> run(rowsOf(15_000, json))).hasMessageContaining("lower pageBytes");
    assertThat(keys).hasSize(1);
    run(rowsOf(15_000, json));
    assertThat(taken).isEqualTo(IntStream.range(0, 64).boxed().toList());
  }
}
