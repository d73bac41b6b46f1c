package dev.driftless.faults;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.driftless.testkit.Unavailable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** The wall clock that one program sees through libfaketime. The machine's stays as it is. */
final class FakeClock implements AutoCloseable {
  final Map<String, String> environment = new HashMap<>();
  private final Path file;

  /** Owns the library's shared memory, which each killed program would otherwise leave behind. */
  private final Process keeper;

  private long secondsBehind;

  FakeClock(Path file) throws IOException {
    this.file = Files.writeString(file, "+0");
    environment.put("LD_PRELOAD", library().toString());
    environment.put("FAKETIME_TIMESTAMP_FILE", file.toString());
    environment.put("FAKETIME_CACHE_DURATION", "0");
    environment.put("FAKETIME_DONT_FAKE_MONOTONIC", "1");
    environment.put("FAKETIME_FORCE_MONOTONIC_FIX", "0");
    environment.put("NO_FAKE_STAT", "1");
    ProcessBuilder builder = new ProcessBuilder("cat", file.toString(), "-");
    builder.environment().putAll(environment);
    keeper = builder.start();
    keeper.getInputStream().read();
    environment.put(
        "FAKETIME_SHARED", "/faketime_sem_%s /faketime_shm_%<s".formatted(keeper.pid()));
    // PostgreSQL may run as another user.
    for (String shared : List.of("/dev/shm/sem.faketime_sem_", "/dev/shm/faketime_shm_")) {
      Files.setPosixFilePermissions(
          Path.of(shared + keeper.pid()), PosixFilePermissions.fromString("rw-rw-rw-"));
    }
  }

  private static Path library() {
    return Stream.of(Path.of("/usr/lib").toFile().listFiles())
        .map(folder -> folder.toPath().resolve("faketime/libfaketimeMT.so.1"))
        .filter(Files::exists)
        .findAny()
        .orElseThrow(() -> Unavailable.because("libfaketime is not installed"));
  }

  void set(long behind) throws IOException {
    secondsBehind = behind;
    Files.move(Files.writeString(Path.of(file + ".new"), "-" + behind), file, ATOMIC_MOVE);
  }

  /** Tells whether the program has seen it, going by its time in milliseconds. */
  boolean setBack(long seconds, Callable<Long> programsTime) throws Exception {
    set(secondsBehind + seconds);
    // The library reads the file once a second.
    Thread.sleep(1100);
    long seen = programsTime.call();
    return System.currentTimeMillis() - seen > (secondsBehind - seconds / 2) * 1000;
  }

  @Override
  public void close() throws IOException {
    keeper.getOutputStream().close();
    keeper.onExit().join();
  }
}
