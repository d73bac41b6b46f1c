package dev.driftless.jdbc.mysql;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.driftless.core.value.Bytes;
import dev.driftless.core.value.Decimals;
import dev.driftless.core.value.Kind;
import dev.driftless.core.value.Values;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * How each kind of column is taken from the driver. They are apart so that the JIT compiles each
 * once, and not all of the driver's getters again into every loop.
 */
enum MySqlReader {
  INTEGER {
    @Override
    void read(ResultSet row, int index, Kind kind, Bytes out) throws SQLException {
      long value = row.getLong(index);
      if (value == 0 && row.wasNull()) {
        out.nullField();
      } else {
        out.integerField(kind, value);
      }
    }
  },
  FLOAT {
    @Override
    void read(ResultSet row, int index, Kind kind, Bytes out) throws SQLException {
      double value = row.getDouble(index);
      if (value == 0 && row.wasNull()) {
        out.nullField();
      } else if (kind == Kind.FLOAT32) {
        out.putInt(4).putInt(Float.floatToIntBits((float) value));
      } else {
        out.putInt(8).putLong(Double.doubleToLongBits(value));
      }
    }
  },
  BYTES {
    @Override
    void read(ResultSet row, int index, Kind kind, Bytes out) throws SQLException {
      byte[] bytes = bytes(row, index, out);
      if (bytes != null) {
        out.putInt(bytes.length).put(bytes);
      }
    }
  },
  DECIMAL {
    @Override
    void read(ResultSet row, int index, Kind kind, Bytes out) throws SQLException {
      byte[] text = bytes(row, index, out);
      if (text != null) {
        int start = out.beginField(kind, kind);
        Decimals.parse(text, out);
        out.endField(start);
      }
    }
  },
  DATE {
    @Override
    void read(ResultSet row, int index, Kind kind, Bytes out) throws SQLException {
      byte[] text = bytes(row, index, out);
      if (text != null) {
        MySqlDates.read(text, kind, out);
      }
    }
  },
  PARSED {
    @Override
    void read(ResultSet row, int index, Kind kind, Bytes out) throws SQLException {
      byte[] text = bytes(row, index, out);
      if (text != null) {
        Values.writeAny(new String(text, US_ASCII), kind, out);
      }
    }
  };

  static MySqlReader of(Kind kind) {
    return switch (kind) {
      case BOOLEAN, INT16, INT32, INT64 -> INTEGER;
      case FLOAT32, FLOAT64 -> FLOAT;
      case DECIMAL -> DECIMAL;
      case DATE, TIMESTAMP, INSTANT -> DATE;
      case TIME, UUID -> PARSED;
      case TEXT, JSON, BITS, OTHER, BINARY -> BYTES;
    };
  }

  abstract void read(ResultSet row, int index, Kind kind, Bytes out) throws SQLException;

  /** For NULL, writes the field itself and returns null. */
  private static byte @Nullable [] bytes(ResultSet row, int index, Bytes out) throws SQLException {
    byte[] bytes = row.getBytes(index);
    if (bytes == null) {
      out.nullField();
    }
    return bytes;
  }
}
