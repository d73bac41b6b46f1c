package dev.driftless.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.driftless.core.internal.Stored;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** How far a stream has been delivered. Only its detector knows what it means. Immutable. */
public final class Checkpoint {
  private static final int MAX_BYTES = 60_000;

  private final int version;
  private final byte[] data;

  private Checkpoint(int version, byte[] data) {
    this.version = version;
    this.data = data;
  }

  /**
   * A checkpoint of at most 60,000 bytes.
   *
   * @param version the detector's own number for the format of {@code data}
   */
  public static Checkpoint of(int version, byte[] data) {
    if (data.length > MAX_BYTES) {
      throw new IllegalArgumentException(
          "A checkpoint has at most %s bytes, not %s. Keep the rest in the state store"
              .formatted(MAX_BYTES, data.length));
    }
    return new Checkpoint(version, data.clone());
  }

  public static Checkpoint of(int version, String text) {
    return of(version, text.getBytes(UTF_8));
  }

  public int version() {
    return version;
  }

  /** Returns this, unless it has another format than the caller reads, as after a downgrade. */
  public Checkpoint requireVersion(int readable) {
    Stored.requireVersion("checkpoint", version, readable);
    return this;
  }

  public byte[] data() {
    return data.clone();
  }

  public String text() {
    return new String(data, UTF_8);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Checkpoint that
        && version == that.version
        && Arrays.equals(data, that.data);
  }

  @Override
  public int hashCode() {
    return 31 * version + Arrays.hashCode(data);
  }
}
