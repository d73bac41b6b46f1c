package dev.driftless.faults;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.IntSupplier;

/** A proxy on loopback, whose connections can be watched, cut and hung. Thread-safe. */
final class Link implements AutoCloseable {
  /** Hears of each message before it is passed on, and may take its time. */
  interface Watcher {
    Watcher NONE = (message, fromClient) -> {};

    void hear(String message, boolean fromClient);
  }

  private final ServerSocket listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
  private final Set<Wire> wires = ConcurrentHashMap.newKeySet();

  Link(IntSupplier serverPort, Function<Wire, Watcher> watchers) throws IOException {
    Threads.start(
        () -> {
          while (true) {
            Wire wire = new Wire(listener.accept());
            Threads.start(() -> wire.relay(serverPort.getAsInt(), watchers.apply(wire)));
          }
        });
  }

  String address() {
    return "127.0.0.1:" + listener.getLocalPort();
  }

  /** The connections whose clients wait for an answer. */
  List<Wire> busy() {
    return wires.stream().filter(wire -> wire.asked && !wire.hung).toList();
  }

  /** Ends the hung connections, as the servers' keep-alive would after hours. */
  void reap() {
    wires.stream().filter(wire -> wire.hung).forEach(Wire::cut);
  }

  @Override
  public void close() throws IOException {
    listener.close();
    wires.forEach(Wire::cut);
  }

  /** One connection. */
  final class Wire {
    private final Socket client;
    private final Socket server = new Socket();
    private volatile boolean hung;
    private volatile boolean asked;

    private Wire(Socket client) {
      this.client = client;
      wires.add(this);
    }

    private void relay(int port, Watcher watcher) {
      try {
        server.connect(new InetSocketAddress(listener.getInetAddress(), port));
        Threads.start(() -> pump(server, client, watcher));
        pump(client, server, watcher);
      } catch (IOException serverIsDown) {
        cut();
      }
    }

    private void pump(Socket from, Socket to, Watcher watcher) {
      try {
        to.setTcpNoDelay(true);
        byte[] buffer = new byte[64 << 10];
        for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
          asked = from.equals(client);
          if (!hung) {
            watcher.hear(new String(buffer, 0, count, ISO_8859_1), asked);
          }
          if (!hung) {
            to.getOutputStream().write(buffer, 0, count);
          }
        }
      } catch (IOException closed) {
        // The same as an end of the stream.
      }
      if (!hung) {
        cut();
      }
    }

    /** From now on nothing passes, not even that one end has closed. */
    void hang() {
      hung = true;
    }

    void cut() {
      wires.remove(this);
      try (client;
          server) {
        hung = true;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
