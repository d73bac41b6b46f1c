package dev.driftless.core.value;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigDecimal;

/**
 * The layout of a decimal: 16 bits each for the count of groups, the weight of the first group, the
 * sign and the scale, then the groups, in base 10,000 and without zeros at either end.
 */
public final class Decimals {
  private static final int MAX_WHOLE_DIGITS = 131_072;
  private static final int MAX_SCALE = 16_383;
  private static final int NEGATIVE = 0x4000;
  private static final int NAN = 0xc000;
  private static final int INFINITY = 0xd000;
  private static final int MINUS_INFINITY = 0xf000;

  private Decimals() {}

  /** Writes the value of ASCII text of the form {@code -123.45}. */
  public static void parse(byte[] text, Bytes out) {
    boolean negative = text[0] == '-';
    int start = negative ? 1 : 0;
    int point = text.length;
    int first = -1;
    int last = -1;
    for (int i = start; i < text.length; i++) {
      if (text[i] == '.') {
        point = i;
      } else if (text[i] != '0') {
        first = first < 0 ? i : first;
        last = i;
      }
    }
    int scale = Math.max(0, text.length - point - 1);
    if (first < 0) {
      out.putInt(0).putShort(0).putShort(scale);
      return;
    }
    int weight = (point - first - (first < point ? 1 : 0)) >> 2;
    int lastWeight = (point - last - (last < point ? 1 : 0)) >> 2;
    out.putShort(weight - lastWeight + 1).putShort(weight);
    out.putShort(negative ? NEGATIVE : 0).putShort(scale);
    for (int w = weight; w >= lastWeight; w--) {
      int group = 0;
      for (int power = w * 4 + 3; power >= w * 4; power--) {
        int i = point - power - (power >= 0 ? 1 : 0);
        group = group * 10 + (i >= start && i < text.length ? text[i] - '0' : 0);
      }
      out.putShort(group);
    }
  }

  static void write(Object value, Bytes out) {
    if (value instanceof BigDecimal number) {
      parse(bounded(number).toPlainString().getBytes(US_ASCII), out);
    } else {
      double special = (Double) value;
      int sign = Double.isNaN(special) ? NAN : special > 0 ? INFINITY : MINUS_INFINITY;
      out.putInt(0).putShort(sign).putShort(0);
    }
  }

  /** Refuses a number such as 1e999999999 before anything spells out its digits. */
  static BigDecimal bounded(BigDecimal number) {
    if ((long) number.precision() - number.scale() > MAX_WHOLE_DIGITS
        || number.scale() > MAX_SCALE) {
      throw new Misfit(Misfit.OUT_OF_RANGE, "the number has too many digits");
    }
    return number;
  }

  static void appendText(Field field, Bytes out) {
    int sign = sign(field);
    if (!isFinite(field)) {
      out.putText(sign == NAN ? "NaN" : sign == INFINITY ? "Infinity" : "-Infinity");
      return;
    }
    if (sign == NEGATIVE) {
      out.putByte('-');
    }
    int weight = Math.max(weight(field), 0);
    for (int w = weight; w >= 0; w--) {
      out.putDigits(group(field, w), w == weight ? 1 : 4);
    }
    int scale = Bytes.shortAt(field.data(), field.offset() + 6);
    if (scale > 0) {
      int end = out.putByte('.').size() + scale;
      for (int w = -1; out.size() < end; w--) {
        out.putDigits(group(field, w), 4);
      }
      out.truncate(end);
    }
  }

  public static boolean isFinite(Field field) {
    return sign(field) <= NEGATIVE;
  }

  /** The power of ten just above a finite value: 3 for 123.4, and -1 for 0.05. */
  public static int magnitude(Field field) {
    if (groups(field) == 0) {
      return Integer.MIN_VALUE;
    }
    int top = group(field, weight(field));
    return weight(field) * 4 + (top > 999 ? 4 : top > 99 ? 3 : top > 9 ? 2 : 1);
  }

  /** The least scale that holds a finite value: 1 for 1.50, and -2 for 300. */
  public static int neededScale(Field field) {
    if (groups(field) == 0) {
      return Integer.MIN_VALUE;
    }
    int lastWeight = weight(field) - groups(field) + 1;
    int scale = -lastWeight * 4;
    for (int group = group(field, lastWeight); group > 0 && group % 10 == 0; group /= 10) {
      scale--;
    }
    return scale;
  }

  private static int groups(Field field) {
    return Bytes.shortAt(field.data(), field.offset()) & 0xffff;
  }

  private static int weight(Field field) {
    return Bytes.shortAt(field.data(), field.offset() + 2);
  }

  private static int sign(Field field) {
    return Bytes.shortAt(field.data(), field.offset() + 4) & 0xffff;
  }

  private static int group(Field field, int weight) {
    int index = weight(field) - weight;
    return index < 0 || index >= groups(field)
        ? 0
        : Bytes.shortAt(field.data(), field.offset() + 8 + index * 2);
  }
}
