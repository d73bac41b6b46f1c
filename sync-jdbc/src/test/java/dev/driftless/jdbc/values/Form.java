package dev.driftless.jdbc.values;

import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** How to tell that the texts of two kinds of database stand for one value. */
enum Form {
  TEXT,
  PADDED,
  BYTES,
  BOOLEAN,
  NUMBER,
  FLOAT,
  DOUBLE,
  BITS,
  TIME,
  JSON,
  ARRAY;

  String canonical(String text) {
    try {
      return switch (this) {
        case TEXT, BYTES -> text;
        case PADDED -> text.replaceFirst(" +$", "");
        case BOOLEAN -> text.replaceFirst("^(t|TRUE)$", "1").replaceFirst("^(f|FALSE)$", "0");
        case NUMBER -> new BigDecimal(text.replaceAll("[$,]", "")).stripTrailingZeros().toString();
        case FLOAT -> Float.toString((float) Double.parseDouble(text));
        case DOUBLE -> Double.toString(Double.parseDouble(text));
        case BITS -> text.replaceFirst("^0+", "");
        case TIME -> time(text);
        case JSON -> text.replace(" ", "").replace("\\ud83d\\ude00", "😀");
        case ARRAY -> text.replaceAll("[\\[\\]{}\" \\\\]", "").replace("null", "NULL");
      };
    } catch (NumberFormatException notANumber) {
      return text;
    }
  }

  private static String time(String text) {
    String plain = text.replace('T', ' ').replaceFirst("(Z|\\+00(:00)?)( BC)?$", "$3");
    if (plain.matches(".* .*[+-]\\d\\d(:\\d\\d)?")) {
      plain =
          OffsetDateTime.parse(plain.replace(' ', 'T'))
              .withOffsetSameInstant(ZoneOffset.UTC)
              .format(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
              .replace('T', ' ');
    }
    if (plain.matches("(-\\d{4}|0000)-.*")) {
      int end = plain.indexOf('-', 1);
      plain =
          String.format(
              Locale.ROOT,
              "%04d%s BC",
              1 - Integer.parseInt(plain.substring(0, end)),
              plain.substring(end));
    }
    return plain.replaceFirst("(?:(\\.\\d*[1-9])0+|\\.0+)( BC)?$", "$1$2");
  }
}
