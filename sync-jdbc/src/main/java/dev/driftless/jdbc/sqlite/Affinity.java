package dev.driftless.jdbc.sqlite;

import dev.driftless.core.value.Bytes;
import dev.driftless.core.value.Conversions;
import dev.driftless.core.value.Field;
import dev.driftless.core.value.Kind;
import dev.driftless.core.value.Misfit;
import dev.driftless.core.value.Values;
import dev.driftless.jdbc.dialect.Storage;
import java.math.BigDecimal;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * The ways in which a SQLite column converts what it is given, and how to keep values exact under
 * each.
 */
enum Affinity {
  INTEGER,
  TEXT,
  NONE,
  REAL,
  NUMERIC;

  /** Text that a numeric column turns into a number. */
  private static final Pattern LOOKS_NUMERIC =
      Pattern.compile(
          "\\s*[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d++)?\\s*(\0.*)?", Pattern.DOTALL);

  /** SQLite's own rules, in their order. */
  static Affinity of(String declaration) {
    if (declaration.contains("INT")) {
      return INTEGER;
    } else if (declaration.matches("(?s).*(CHAR|CLOB|TEXT).*")) {
      return TEXT;
    } else if (declaration.isEmpty() || declaration.contains("BLOB")) {
      return NONE;
    }
    return declaration.matches("(?s).*(REAL|FLOA|DOUB).*") ? REAL : NUMERIC;
  }

  /** Values keep the kind of their source column, and are marked if they become another. */
  Storage storage(Kind column) {
    return new Storage() {
      @Override
      public Kind kind() {
        return column;
      }

      @Override
      public boolean takes(Field value) {
        return keeps(value);
      }

      @Override
      public void convert(Field value, boolean round, Bytes out) {
        Object exact = Affinity.this == TEXT ? Values.text(value) : number(value, round);
        Values.write(exact, Values.kindOf(exact), column, out);
      }
    };
  }

  private boolean keeps(Field value) {
    return switch (value.kind()) {
      case BINARY, DATE, TIME, TIMESTAMP, INSTANT, UUID -> true;
      case BOOLEAN, INT16, INT32, INT64 -> this != REAL;
      case FLOAT32, FLOAT64 ->
          this != TEXT
              && !Double.isNaN(value.asDouble())
              && (this == NONE || Double.compare(value.asDouble(), -0.0) != 0);
      case DECIMAL -> this == TEXT || this == NONE;
      case TEXT, JSON, BITS, OTHER ->
          this == TEXT || this == NONE || !LOOKS_NUMERIC.matcher(Values.text(value)).matches();
    };
  }

  private Object number(Field value, boolean round) {
    Object given = Values.readPresent(value);
    if (given instanceof Number number && Double.isNaN(number.doubleValue())) {
      throw new Misfit(Misfit.OUT_OF_RANGE, "SQLite would store NaN as NULL");
    } else if (!round && (value.kind() == Kind.FLOAT32 || value.kind() == Kind.FLOAT64)) {
      throw new Misfit(Misfit.OUT_OF_RANGE, "the column would store -0.0 as 0");
    }
    Object decimal = Conversions.convert(given, value.kind(), Kind.DECIMAL, false);
    if (this != REAL
        && decimal instanceof BigDecimal number
        && number.stripTrailingZeros().scale() <= 0
        && number.toBigInteger().bitLength() < 64) {
      return number.longValue();
    }
    return value.kind().isInteger()
        ? Conversions.convert(given, value.kind(), Kind.FLOAT64, round)
        : Conversions.convert(decimal, Kind.DECIMAL, Kind.FLOAT64, round);
  }
}
