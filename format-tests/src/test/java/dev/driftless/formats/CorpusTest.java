package dev.driftless.formats;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Replays the inputs that fuzzing starts from, and those with which it has found a fault. */
class CorpusTest {
  private interface Target {
    void test(byte[] input) throws Exception;
  }

  private static Stream<DynamicTest> replay(String name, Target target) throws IOException {
    try (Stream<Path> files = Files.list(Path.of("corpus", name))) {
      return files.sorted().toList().stream()
          .map(file -> dynamicTest(file.toString(), () -> target.test(Files.readAllBytes(file))));
    }
  }

  @TestFactory
  Stream<DynamicTest> wire() throws IOException {
    return replay("Wire", WireFuzz::fuzzerTestOneInput);
  }

  @TestFactory
  Stream<DynamicTest> spool() throws IOException {
    return replay("Spool", SpoolFuzz::fuzzerTestOneInput);
  }

  @TestFactory
  Stream<DynamicTest> receiver() throws IOException {
    ReceiverFuzz.fuzzerInitialize();
    return replay("Receiver", ReceiverFuzz::fuzzerTestOneInput)
        .onClose(ReceiverFuzz::fuzzerTearDown);
  }

  @TestFactory
  Stream<DynamicTest> statement() throws IOException {
    StatementFuzz.fuzzerInitialize();
    return replay("Statement", StatementFuzz::fuzzerTestOneInput)
        .onClose(StatementFuzz::fuzzerTearDown);
  }

  @TestFactory
  Stream<DynamicTest> hashingFile() throws IOException {
    HashingFileFuzz.fuzzerInitialize();
    return replay("HashingFile", HashingFileFuzz::fuzzerTestOneInput)
        .onClose(HashingFileFuzz::fuzzerTearDown);
  }
}
