package dev.driftless.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.driftless.testkit.Unavailable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A file system of 32 MB in a mount namespace, which only the children enter. It needs no root. */
final class SmallDisk implements AutoCloseable {
  private static final String MOUNT = "mount -t tmpfs -o size=32m tmpfs \"$0\" && echo && exec cat";

  /** Its folder, as the children see it. */
  final Path folder;

  private final Process keeper;
  private final Path outside;

  SmallDisk(Path folder) throws IOException {
    this.folder = Files.createDirectory(folder);
    keeper =
        new ProcessBuilder("unshare", "-Urm", "sh", "-c", MOUNT, folder.toString())
            .redirectErrorStream(true)
            .start();
    String complaint = keeper.inputReader(UTF_8).readLine();
    if (!"".equals(complaint)) {
      throw Unavailable.because("No mount namespace can be made: " + complaint);
    }
    outside = Path.of("/proc/" + keeper.pid() + "/root" + folder);
  }

  /** What goes before the command of a child. */
  List<String> entry() {
    return List.of("nsenter", "--target=" + keeper.pid(), "-U", "-m", "--preserve-credentials");
  }

  /** Takes all the room there is now. */
  void fill() {
    try (OutputStream out = new FileOutputStream(outside.resolve("ballast").toFile(), true)) {
      while (true) {
        out.write(new byte[1 << 16]);
      }
    } catch (IOException full) {
      // That was the aim.
    }
  }

  void free() throws IOException {
    Files.deleteIfExists(outside.resolve("ballast"));
  }

  /** How many files of one kind a scenario's spool has. */
  long files(Scenario scenario, String inFolder, String suffix) {
    String[] names =
        outside.resolve(scenario + inFolder).toFile().list((in, name) -> name.endsWith(suffix));
    return names == null ? 0 : names.length;
  }

  @Override
  public void close() {
    keeper.destroyForcibly().onExit().join();
  }
}
