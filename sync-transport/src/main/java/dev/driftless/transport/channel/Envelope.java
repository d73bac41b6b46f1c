package dev.driftless.transport.channel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.driftless.core.value.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.UUID;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * The header of one request, and the encryption of its body and its reply. Both have keys of their
 * own that are derived from the whole header, so neither is of use with any other.
 */
final class Envelope {
  /** The first byte of a reply's content. */
  static final int ANSWER = 0;

  static final int NEW_SESSION = 1;
  static final int PASSING_FAULT = 2;
  static final int FAILURE = 3;

  /** The length of a request that only opens or confirms a session. */
  static final int HELLO = -1;

  static final int VERSION = 1;
  static final UUID NO_SESSION = new UUID(0, 0);

  private static final int MAGIC = 'D' << 24 | 'R' << 16 | 'F' << 8 | 'C';
  private static final int START_BYTES = 6;
  static final int SALT_BYTES = 16;
  private static final int END_BYTES = SALT_BYTES + 16 + 8 + 4;
  private static final int TAG_BYTES = 16;
  static final int NONCE_BYTES = 12;

  /** The JDK gets to its AES instructions only after many calls, so short pieces are faster. */
  private static final int PIECE_BYTES = 4 << 10;

  private final byte[] header;
  private final byte[] tag;

  private Envelope(byte[] header, byte[] tag) {
    this.header = header;
    this.tag = tag;
  }

  static Envelope of(Caller caller, UUID session, long number, int length) {
    byte[] name = caller.name().getBytes(UTF_8);
    Bytes out = new Bytes(128).putInt(MAGIC).putByte(VERSION).putByte(name.length).put(name);
    out.put(Key.random(SALT_BYTES)).put(bytesOf(session)).putLong(number).putInt(length);
    byte[] header = out.toArray();
    return new Envelope(header, tag(caller.key(), header));
  }

  /** Reads no further than the header. Returns null if there is none. */
  static @Nullable Envelope read(InputStream in) throws IOException {
    byte[] start = in.readNBytes(START_BYTES);
    if (start.length < START_BYTES || Bytes.intAt(start, 0) != MAGIC) {
      return null;
    }
    int rest = (start[5] & 0xff) + END_BYTES;
    byte[] header = Arrays.copyOf(start, START_BYTES + rest);
    in.readNBytes(header, START_BYTES, rest);
    byte[] tag = in.readNBytes(TAG_BYTES);
    return tag.length < TAG_BYTES ? null : new Envelope(header, tag);
  }

  private static byte[] tag(Key key, byte[] header) {
    return Arrays.copyOf(key.derive('H', header), TAG_BYTES);
  }

  static byte[] bytesOf(UUID session) {
    return new Bytes(16)
        .putLong(session.getMostSignificantBits())
        .putLong(session.getLeastSignificantBits())
        .array();
  }

  static UUID sessionAt(byte[] data, int at) {
    return new UUID(Bytes.longAt(data, at), Bytes.longAt(data, at + 8));
  }

  int version() {
    return header[4];
  }

  String caller() {
    return new String(header, START_BYTES, header[5] & 0xff, UTF_8);
  }

  UUID session() {
    return sessionAt(header, header.length - 28);
  }

  long number() {
    return Bytes.longAt(header, header.length - 12);
  }

  /** That of the body before encryption, or {@link #HELLO}. */
  int length() {
    return Bytes.intAt(header, header.length - 4);
  }

  boolean isFrom(Key key) {
    return MessageDigest.isEqual(tag, tag(key, header));
  }

  static long sealedSize(long length) {
    return length + (length / PIECE_BYTES + 1) * TAG_BYTES;
  }

  static long replySize(long length) {
    return NONCE_BYTES + sealedSize(1 + length);
  }

  /** The whole request. A hello has no body. */
  byte[] request(Key key, byte @Nullable [] body) {
    int size = header.length + TAG_BYTES + (body == null ? 0 : (int) sealedSize(body.length));
    Bytes out = new Bytes(size).put(header).put(tag);
    if (body != null) {
      seal(key.derive('Q', header), new byte[NONCE_BYTES], body, out);
    }
    return out.array();
  }

  /** Returns null if the body has been changed. */
  byte @Nullable [] openRequest(Key key, byte[] sealed) {
    return open(key.derive('Q', header), new byte[NONCE_BYTES], sealed, 0);
  }

  /** The nonce is random, since a replayed hello gets a second reply under the same key. */
  byte[] reply(Key key, int kind, byte[] body) {
    byte[] nonce = Key.random(NONCE_BYTES);
    Bytes out = new Bytes((int) replySize(body.length)).put(nonce);
    seal(
        key.derive('A', header),
        nonce,
        new Bytes(1 + body.length).putByte(kind).put(body).array(),
        out);
    return out.array();
  }

  /** Returns the kind and the body, or null if this is not the reply to this request. */
  byte @Nullable [] openReply(Key key, byte[] sealed) {
    return sealed.length < replySize(0)
        ? null
        : open(key.derive('A', header), Arrays.copyOf(sealed, NONCE_BYTES), sealed, NONCE_BYTES);
  }

  /** The last piece is shorter than a full one, if need be empty, so a message cannot be cut. */
  static void seal(byte[] secret, byte[] nonce, byte[] plain, Bytes out) {
    try {
      Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
      SecretKeySpec key = new SecretKeySpec(secret, "AES");
      for (int at = 0; at <= plain.length; at += PIECE_BYTES) {
        int length = Math.min(PIECE_BYTES, plain.length - at);
        cipher.init(Cipher.ENCRYPT_MODE, key, nonce(nonce, at));
        int to = out.extend(length + TAG_BYTES);
        cipher.doFinal(plain, at, length, out.array(), to);
      }
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every Java platform has AES-GCM", e);
    }
  }

  static byte @Nullable [] open(byte[] secret, byte[] nonce, byte[] sealed, int start) {
    int size = sealed.length - start;
    int last = size % (PIECE_BYTES + TAG_BYTES) - TAG_BYTES;
    if (last < 0) {
      return null;
    }
    byte[] plain = new byte[size / (PIECE_BYTES + TAG_BYTES) * PIECE_BYTES + last];
    try {
      Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
      SecretKeySpec key = new SecretKeySpec(secret, "AES");
      for (int at = 0, from = start;
          at <= plain.length;
          at += PIECE_BYTES, from += PIECE_BYTES + TAG_BYTES) {
        cipher.init(Cipher.DECRYPT_MODE, key, nonce(nonce, at));
        cipher.doFinal(
            sealed, from, Math.min(PIECE_BYTES, plain.length - at) + TAG_BYTES, plain, at);
      }
      return plain;
    } catch (AEADBadTagException e) {
      return null;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every Java platform has AES-GCM", e);
    }
  }

  private static GCMParameterSpec nonce(byte[] base, int offset) {
    ByteBuffer nonce = ByteBuffer.wrap(base.clone());
    return new GCMParameterSpec(8 * TAG_BYTES, nonce.putInt(8, nonce.getInt(8) ^ offset).array());
  }
}
