package dev.driftless.core.value;

/**
 * What a value is, whichever database it came from. Each constant names the Java type that a row
 * gives for it. Ordinals are stored, so a new constant goes last.
 */
public enum Kind {
  /** {@code Boolean}. */
  BOOLEAN,
  /** {@code Short}. */
  INT16,
  /** {@code Integer}. */
  INT32,
  /** {@code Long}. */
  INT64,
  /** {@code BigDecimal}, or {@code Double} for NaN and the infinities. */
  DECIMAL,
  /** {@code Float}. */
  FLOAT32,
  /** {@code Double}. */
  FLOAT64,
  /** {@code String}. */
  TEXT,
  /** {@code byte[]}. */
  BINARY,
  /** {@code LocalDate}, whose {@code MIN} and {@code MAX} stand for the infinities. */
  DATE,
  /** {@code LocalTime}, or {@code Duration} for a time outside one day. */
  TIME,
  /** {@code LocalDateTime}, whose {@code MIN} and {@code MAX} stand for the infinities. */
  TIMESTAMP,
  /** {@code OffsetDateTime}, whose {@code MIN} and {@code MAX} stand for the infinities. */
  INSTANT,
  /** {@code UUID}. */
  UUID,
  /** {@code String} that holds a JSON document. */
  JSON,
  /** {@code String} of zeros and ones. */
  BITS,
  /** {@code String}: the database's own text for a type that the library does not know. */
  OTHER;

  private static final Kind[] ALL = values();

  /** The kind stored as {@code code}. */
  public static Kind of(int code) {
    if (code < 0 || code >= ALL.length) {
      throw new IllegalArgumentException("No kind of value has the code " + code);
    }
    return ALL[code];
  }

  /** The number that stands for this kind in stored rows. */
  @SuppressWarnings("EnumOrdinal")
  public int code() {
    return ordinal();
  }

  public boolean isInteger() {
    return this == INT16 || this == INT32 || this == INT64;
  }

  public boolean isNumber() {
    return isInteger() || this == DECIMAL || this == FLOAT32 || this == FLOAT64;
  }

  /** Whether a value is held as UTF-8. */
  public boolean isText() {
    return this == TEXT || this == JSON || this == BITS || this == OTHER;
  }
}
