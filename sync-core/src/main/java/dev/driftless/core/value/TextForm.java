package dev.driftless.core.value;

import java.util.HexFormat;
import java.util.UUID;
import tools.jackson.core.io.NumberOutput;

/**
 * How each kind of value is written as text. They are apart so that the JIT compiles each once: one
 * method with a switch is compiled anew, whole, for every loop that calls it.
 */
enum TextForm {
  INTEGER {
    @Override
    void append(Field field, Bytes out) {
      out.putDigits(field.asLong(), 1);
    }
  },
  DECIMAL {
    @Override
    void append(Field field, Bytes out) {
      Decimals.appendText(field, out);
    }
  },
  /** The shortest digits, which the JDK gives only from version 19 on. */
  FLOAT {
    @Override
    void append(Field field, Bytes out) {
      double value = field.asDouble();
      out.putAscii(
          field.length() == 4
              ? NumberOutput.toString((float) value, true)
              : NumberOutput.toString(value, true));
    }
  },
  TEXT {
    @Override
    void append(Field field, Bytes out) {
      out.put(field.data(), field.offset(), field.length());
    }
  },
  TIME {
    @Override
    void append(Field field, Bytes out) {
      TimeText.append(field, out);
    }
  },
  HEX {
    @Override
    void append(Field field, Bytes out) {
      int at = out.putByte('\\').putByte('x').extend(field.length() * 2);
      HexFormat hex = HexFormat.of();
      for (int i = field.offset(); i < field.end(); i++) {
        out.array()[at++] = (byte) hex.toHighHexDigit(field.data()[i]);
        out.array()[at++] = (byte) hex.toLowHexDigit(field.data()[i]);
      }
    }
  },
  JAVA {
    @Override
    void append(Field field, Bytes out) {
      out.putAscii(Values.readPresent(field).toString());
    }
  };

  private static final TextForm[] BY_KIND = new TextForm[Kind.values().length];

  static {
    for (Kind kind : Kind.values()) {
      BY_KIND[kind.code()] =
          switch (kind) {
            case INT16, INT32, INT64 -> INTEGER;
            case DECIMAL -> DECIMAL;
            case FLOAT32, FLOAT64 -> FLOAT;
            case TEXT, JSON, BITS, OTHER -> TEXT;
            case DATE, TIME, TIMESTAMP, INSTANT -> TIME;
            case BINARY -> HEX;
            case BOOLEAN, UUID -> JAVA;
          };
    }
  }

  static TextForm of(Kind kind) {
    return BY_KIND[kind.code()];
  }

  abstract void append(Field field, Bytes out);
}
