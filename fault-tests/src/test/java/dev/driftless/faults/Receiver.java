package dev.driftless.faults;

import dev.driftless.jdbc.JdbcWriter;
import dev.driftless.transport.HttpReceiver;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;

/** The far side of the scenarios that go over HTTP. It prints its port. */
final class Receiver extends Program {
  public static void main(String[] arguments) throws Exception {
    new Receiver().run();
  }

  @Override
  List<HttpReceiver> start() throws InterruptedException {
    InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    HttpReceiver receiver =
        HttpReceiver.on(anyPort, System.getenv("KEY"))
            .tables(SCENARIOS.toArray(String[]::new))
            .into(JdbcWriter.into(open(Side.TARGET)).createMissingTables())
            .timeout(SILENCE)
            .start();
    System.out.println("port = " + receiver.uri().getPort());
    return List.of(receiver);
  }
}
