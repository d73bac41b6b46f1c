package dev.driftless.formats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.core.ChangeBatch;
import dev.driftless.core.ChangeSink;
import dev.driftless.core.ChangeStream;
import dev.driftless.core.Run;
import dev.driftless.core.SyncException;
import dev.driftless.core.value.Bytes;
import dev.driftless.transport.Spool;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/** A unit's file is delivered, or is refused by its name. */
public final class SpoolFuzz {
  private static final String UNIT = "000000000001.unit";
  private static final Path FOLDER = Fixtures.copy("spool", Fixtures.scratch());

  /** Takes all, and acknowledges nothing, so that the folder stays as it is. */
  private static final ChangeSink SINK =
      proxy(
          ChangeSink.class,
          (self, method, arguments) -> {
            if (method.getName().equals("relay")) {
              WireFuzz.readEveryValue(((ChangeBatch) arguments[0]).rows());
            }
            return null;
          });

  private static final Run RUN =
      proxy(
          Run.class,
          (self, method, arguments) -> {
            if (method.getName().equals("deliver")) {
              ((ChangeStream) arguments[0]).read(null, SINK);
            }
            return method.getReturnType() == long.class ? (Object) 0L : (Object) false;
          });

  private SpoolFuzz() {}

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    Files.write(FOLDER.resolve(UNIT), input.length > 0 && input[0] == 'D' ? input : sealed(input));
    try {
      Spool.in(FOLDER).maxBytes(1 << 20).open(RUN);
    } catch (SyncException refused) {
      assertThat(refused).hasMessageContaining(".unit");
    }
  }

  /** Input that is no file is its messages with {@code ||} between them, and gets its checksums. */
  private static byte[] sealed(byte[] input) {
    Bytes file = new Bytes(input.length).putAscii("DRFU").putInt(1);
    long at = 0;
    for (String part : new String(input, ISO_8859_1).split("\\|\\|", -1)) {
      byte[] message = WireFuzz.message(part.getBytes(ISO_8859_1));
      at = file.size();
      file.putInt(message.length)
          .putInt(checksum(new Bytes(12).putLong(at).putInt(message.length).toArray()))
          .putInt(checksum(message))
          .put(message);
    }
    return file.putLong(at).toArray();
  }

  private static int checksum(byte[] bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes);
    return (int) crc.getValue();
  }
}
