package dev.driftless.transport.channel;

import dev.driftless.core.value.Bytes;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** A shared secret of 32 bytes. Immutable; no method shows it. */
public final class Key {
  private static final int BYTES = 32;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final SecretKeySpec secret;
  private final String id;

  private Key(byte[] bytes) {
    secret = new SecretKeySpec(bytes, "HmacSHA256");
    id = HexFormat.of().formatHex(derive('I', new byte[0]), 0, 12);
  }

  /** A new random key, in base64. */
  public static String generate() {
    return Base64.getEncoder().encodeToString(random(BYTES));
  }

  /**
   * Reads base64 in either alphabet. White space and a byte order mark, as from a file, are
   * ignored.
   */
  public static Key parse(String base64) {
    String advice = ". Make one with Key.generate() or `openssl rand -base64 32`";
    byte[] bytes;
    try {
      bytes =
          Base64.getDecoder()
              .decode(base64.replaceAll("[\\s\\h\\uFEFF]", "").replace('-', '+').replace('_', '/'));
    } catch (IllegalArgumentException e) {
      // The cause quotes a character of the secret.
      throw new IllegalArgumentException(
          "A key is 32 bytes in base64, and this is not base64" + advice);
    }
    if (bytes.length != BYTES) {
      throw new IllegalArgumentException(
          "A key is 32 bytes in base64, and this has " + bytes.length + advice);
    }
    return new Key(bytes);
  }

  /** A public name for this key, from which the key cannot be told. */
  public String id() {
    return id;
  }

  /** Encrypts a secret that is to be stored. It opens only with this key and the same context. */
  public byte[] seal(byte[] plain, String context) {
    byte[] salt = random(Envelope.SALT_BYTES);
    Bytes out = new Bytes(64).put(salt);
    Envelope.seal(forStoring(salt, context), new byte[Envelope.NONCE_BYTES], plain, out);
    return out.toArray();
  }

  /** What was {@linkplain #seal sealed}, or nothing if that was with another key or context. */
  public Optional<byte[]> unseal(byte[] sealed, String context) {
    byte[] salt = Arrays.copyOf(sealed, Envelope.SALT_BYTES);
    return Optional.ofNullable(
        Envelope.open(
            forStoring(salt, context), new byte[Envelope.NONCE_BYTES], sealed, salt.length));
  }

  private byte[] forStoring(byte[] salt, String context) {
    return derive('S', new Bytes(64).put(salt).putText(context).toArray());
  }

  /** 32 secret bytes for one use in one context. */
  byte[] derive(char use, byte[] context) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(secret);
      mac.update((byte) use);
      return mac.doFinal(context);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every Java platform has HmacSHA256", e);
    }
  }

  static byte[] random(int count) {
    byte[] bytes = new byte[count];
    RANDOM.nextBytes(bytes);
    return bytes;
  }

  @Override
  public String toString() {
    return "key " + id;
  }
}
