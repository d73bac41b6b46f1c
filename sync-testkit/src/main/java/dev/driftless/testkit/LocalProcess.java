package dev.driftless.testkit;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A server run from local binaries as a child process, with all its files in one folder. */
final class LocalProcess {
  static final String HOST = "127.0.0.1";
  private static final int PORT_ATTEMPTS = 3;

  private final Path folder;
  private Vendor.@Nullable Installation installation;
  private @Nullable Process process;

  private LocalProcess(Path folder) {
    this.folder = folder;
  }

  static Running start(Engine engine, Vendor vendor, List<String> options, String adminPassword) {
    LocalProcess local = new LocalProcess(TempFolders.create(engine));
    AtExit stop = AtExit.register(local::stop);
    Running running = null;
    try {
      running = local.launch(vendor, options, adminPassword, stop);
      return running;
    } catch (IOException e) {
      throw new IllegalStateException(engine + " did not start: " + e.getMessage(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while starting " + engine, e);
    } finally {
      if (running == null) {
        stop.run();
      }
    }
  }

  /** Synchronized so that a JVM ending in mid-start waits, and then finds the process to stop. */
  private synchronized Running launch(
      Vendor vendor, List<String> options, String adminPassword, AtExit stop)
      throws IOException, InterruptedException {
    installation = vendor.install(folder, adminPassword);
    Path log = folder.resolve("server.log");
    for (int attempt = 1; ; attempt++) {
      InetSocketAddress address = InetSocketAddress.createUnresolved(HOST, freePort());
      List<String> command = new ArrayList<>(installation.command(address.getPort()));
      command.addAll(options);
      process = Programs.start(folder, command, log);
      Running running = new Running(address, vendor.admin(address, adminPassword), stop);
      if (running.awaitLogin(process::isAlive)) {
        return running;
      }
      // Another process can take the port between our look and the server's bind.
      String output = Programs.read(log);
      if (attempt == PORT_ATTEMPTS || !output.contains("Address already in use")) {
        throw new IOException(output);
      }
    }
  }

  private synchronized void stop() {
    // A test that timed out is interrupted, and its server must go all the same.
    boolean interrupted = Thread.interrupted();
    if (installation != null && process != null && process.isAlive()) {
      try {
        installation.halt(process);
      } catch (IOException | InterruptedException e) {
        interrupted |= e instanceof InterruptedException;
        process.destroyForcibly();
      }
      process.onExit().join();
    }
    TempFolders.delete(folder);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
