package dev.driftless.cdc.internal.watermark;

import dev.driftless.core.internal.Stored;
import dev.driftless.core.value.Bytes;
import dev.driftless.core.value.Field;
import dev.driftless.core.value.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One value for each mark of a watermark, where NULL stands for no bound. Immutable. */
final class Bounds {
  static final Bounds NONE = new Bounds(new byte[0]);

  /** Each value is marked with its kind, which in SQLite need not be its column's. */
  private final byte[] fields;

  private Bounds(byte[] fields) {
    this.fields = fields;
  }

  static Bounds of(List<@Nullable Field> values) {
    if (values.stream().allMatch(Objects::isNull)) {
      return NONE;
    }
    Bytes out = new Bytes(64);
    for (Field value : values) {
      if (value == null) {
        out.nullField();
      } else {
        value.copyTo(out, Kind.OTHER);
      }
    }
    return new Bounds(out.toArray());
  }

  @Nullable Field get(int mark) {
    Field field = new Field().at(fields, 0);
    for (int i = 0; i <= mark && fields.length > 0; i++) {
      field.advance(Kind.OTHER);
    }
    return fields.length == 0 || field.isNull() ? null : field;
  }

  Bytes write(Bytes out) {
    return Stored.putBytes(out, fields);
  }

  static Bounds read(Stored in) {
    return new Bounds(in.nextBytes());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Bounds that && Arrays.equals(fields, that.fields);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(fields);
  }
}
