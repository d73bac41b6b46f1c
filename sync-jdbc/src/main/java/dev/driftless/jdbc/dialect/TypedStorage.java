package dev.driftless.jdbc.dialect;

import dev.driftless.core.value.Bytes;
import dev.driftless.core.value.Conversions;
import dev.driftless.core.value.Field;
import dev.driftless.core.value.Kind;
import dev.driftless.core.value.Misfit;
import dev.driftless.core.value.Values;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A column that holds values of one kind, within limits. */
final class TypedStorage implements Storage {
  private final Kind kind;
  private final Limit[] limits;

  TypedStorage(Kind kind, Limit[] limits) {
    this.kind = kind;
    this.limits = Stream.of(limits).filter(Limit::isSome).toArray(Limit[]::new);
  }

  @Override
  public Kind kind() {
    return kind;
  }

  @Override
  public boolean takesAll() {
    return limits.length == 0;
  }

  @Override
  public boolean takes(Field value) {
    return value.kind() == kind && broken(value) == null;
  }

  private @Nullable Limit broken(Field value) {
    for (Limit limit : limits) {
      if (!limit.test().test(value)) {
        return limit;
      }
    }
    return null;
  }

  @Override
  public void convert(Field value, boolean round, Bytes out) {
    int start = out.size();
    if (value.kind() != kind && fitsUnboxed(value)) {
      out.integerField(kind, value.asLong());
    } else if (value.kind() != kind && isRelabelled(value)) {
      out.putInt(value.length()).put(value.data(), value.offset(), value.length());
    } else {
      Object converted = Conversions.convert(Values.readPresent(value), value.kind(), kind, round);
      for (Limit limit : limits) {
        converted = limit.mend().apply(converted, round);
      }
      Values.write(converted, kind, kind, out);
    }
    if (limits.length == 0) {
      return;
    }
    Field written = new Field().at(out.array(), start).advance(kind);
    Limit broken = broken(written);
    if (broken != null && value.kind() != kind) {
      out.truncate(start);
      convert(Values.field(Values.readPresent(written), kind), round, out);
    } else if (broken != null) {
      throw new Misfit(broken.sqlState(), broken.reason());
    }
  }

  /** Whether the value is a boolean or an integer that this kind holds. */
  private boolean fitsUnboxed(Field value) {
    if (!value.kind().isInteger() && value.kind() != Kind.BOOLEAN) {
      return false;
    }
    long number = value.asLong();
    return switch (kind) {
      case BOOLEAN -> number == 0 || number == 1;
      case INT16 -> number == (short) number;
      case INT32 -> number == (int) number;
      default -> kind == Kind.INT64;
    };
  }

  /** Whether the value has the same bytes in this kind. */
  private boolean isRelabelled(Field value) {
    return (kind == Kind.TIMESTAMP || kind == Kind.INSTANT)
        ? (value.kind() == Kind.TIMESTAMP || value.kind() == Kind.INSTANT) && value.length() == 8
        : kind.isText() && kind != Kind.BITS && value.kind().isText();
  }
}
