package dev.driftless.jdbc.dialect;

import dev.driftless.core.value.Bytes;
import dev.driftless.core.value.Field;
import dev.driftless.core.value.Kind;
import dev.driftless.core.value.Misfit;

/** What one column can hold exactly. Immutable. */
public interface Storage {

  /** The kind in which values go to the driver. */
  Kind kind();

  /** Whether it takes every value of its kind. */
  default boolean takesAll() {
    return false;
  }

  /** Whether a value, not NULL, can go as it is. */
  boolean takes(Field value);

  /**
   * Writes a field that the column can hold for any other value.
   *
   * @throws Misfit if that would alter it, beyond the rounding that is allowed
   */
  void convert(Field value, boolean round, Bytes out);

  /** A column that holds values of one kind, within limits. */
  static Storage of(Kind kind, Limit... limits) {
    return new TypedStorage(kind, limits.clone());
  }
}
