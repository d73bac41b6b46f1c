package dev.driftless.testkit;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A server run from local binaries as a child process, with all its files in one folder. */
final class LocalProcess {
  static final String HOST = "127.0.0.1";
  private static final int PORT_ATTEMPTS = 3;

  private final Path folder;
  private final List<String> options;
  private final Map<String, String> environment;
  private Vendor.@Nullable Installation installation;
  private @Nullable Process process;

  private LocalProcess(Path folder, List<String> options, Map<String, String> environment) {
    this.folder = folder;
    this.options = options;
    this.environment = environment;
  }

  static Running start(
      Engine engine,
      Vendor vendor,
      List<String> options,
      Map<String, String> environment,
      String adminPassword) {
    LocalProcess local = new LocalProcess(TempFolders.create(engine), options, environment);
    AtExit stop = AtExit.register(local::stop);
    Running running = null;
    try {
      running = local.launch(vendor, adminPassword, stop);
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
  private synchronized Running launch(Vendor vendor, String adminPassword, AtExit stop)
      throws IOException, InterruptedException {
    installation = vendor.install(folder, adminPassword);
    for (int attempt = 1; ; attempt++) {
      InetSocketAddress address = InetSocketAddress.createUnresolved(HOST, freePort());
      Running running = new Running(address, vendor.admin(address, adminPassword), stop, this);
      if (comesUp(running)) {
        return running;
      }
      // Another process can take the port between our look and the server's bind.
      String output = Programs.read(log());
      if (attempt == PORT_ATTEMPTS || !output.contains("Address already in use")) {
        throw new IOException(output);
      }
    }
  }

  private boolean comesUp(Running running) throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(requireNonNull(installation).command(running.address().getPort()));
    command.addAll(options);
    process = Programs.start(folder, command, environment, log());
    return running.awaitLogin(process::isAlive);
  }

  private Path log() {
    return folder.resolve("server.log");
  }

  synchronized void kill() {
    Process server = requireNonNull(process);
    List<ProcessHandle> backends = server.descendants().toList();
    server.destroyForcibly();
    backends.forEach(ProcessHandle::destroyForcibly);
    server.onExit().join();
  }

  synchronized void restart(Running running) throws IOException, InterruptedException {
    if (requireNonNull(process).isAlive()) {
      throw new IllegalStateException("The server is running. Call kill() first");
    }
    long deadline = System.nanoTime() + Running.START_LIMIT.toNanos();
    // A dying backend may still hold the shared memory, or a passing connection the port.
    while (!comesUp(running)) {
      if (System.nanoTime() - deadline > 0) {
        throw new IOException(Programs.read(log()));
      }
      Thread.sleep(100);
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
