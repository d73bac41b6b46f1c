package dev.driftless.testkit;

import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.utility.DockerImageName;

/** Servers in Docker. Testcontainers removes them when the JVM ends. */
final class Containers {
  private Containers() {}

  static boolean dockerRuns() {
    return dockerMayRun() && DockerClientFactory.instance().isDockerAvailable();
  }

  static Running start(Vendor vendor, List<String> options, String adminPassword) {
    Vendor.Image image = vendor.image(adminPassword);
    GenericContainer<?> container = new GenericContainer<>(DockerImageName.parse(image.name()));
    container
        .withEnv(image.environment())
        .withExposedPorts(image.port())
        .withCommand(options.toArray(String[]::new))
        .withStartupTimeout(Running.START_LIMIT)
        .start();
    InetSocketAddress address =
        InetSocketAddress.createUnresolved(
            container.getHost(), container.getMappedPort(image.port()));
    Running running =
        new Running(address, vendor.admin(address, adminPassword), container::stop, null);
    try {
      if (!running.awaitLogin(container::isRunning)) {
        throw new IllegalStateException(image.name() + " did not start: " + container.getLogs());
      }
      return running;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while starting " + image.name(), e);
    }
  }

  /**
   * Testcontainers logs an error when it finds no Docker, so it is asked only given a sign of one.
   */
  private static boolean dockerMayRun() {
    String home = System.getProperty("user.home", "");
    return System.getenv("DOCKER_HOST") != null
        || System.getProperty("os.name", "").startsWith("Windows")
        || Stream.of(
                Path.of("/var/run/docker.sock"),
                Path.of(System.getenv().getOrDefault("XDG_RUNTIME_DIR", "/run"), "docker.sock"),
                Path.of(home, ".docker", "run", "docker.sock"),
                Path.of(home, ".docker", "desktop", "docker.sock"),
                Path.of(home, ".testcontainers.properties"))
            .anyMatch(Files::exists);
  }
}
