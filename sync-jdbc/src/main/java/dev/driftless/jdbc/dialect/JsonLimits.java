package dev.driftless.jdbc.dialect;

import dev.driftless.core.value.Conversions;
import dev.driftless.core.value.Field;
import dev.driftless.core.value.Kind;
import dev.driftless.core.value.Misfit;
import dev.driftless.core.value.Values;
import java.math.BigInteger;
import java.util.function.Predicate;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonFactory;

/** The limits of columns that store JSON parsed. They may re-space it and reorder its keys. */
public final class JsonLimits {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .disable(JsonFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .maxNestingDepth(10_000)
                  .maxNumberLength(150_000)
                  .build())
          .build();

  private static final JsonFactory REPEATS_ALLOWED =
      JSON.rebuild().disable(StreamReadFeature.STRICT_DUPLICATE_DETECTION).build();

  /** A double gives back every decimal of so many digits. */
  private static final int SAFE_DIGITS = 15;

  private JsonLimits() {}

  /** Valid JSON. */
  public static Limit valid() {
    return Limit.of(
        value -> parses(REPEATS_ALLOWED, value, number -> true),
        Misfit.BAD_VALUE,
        "the text is not JSON");
  }

  /** Numbers that fit in 64 bits, in JSON that is known to be valid. Few documents need parsing. */
  public static Limit shortNumbers() {
    Limit all = distinctKeysAndShortNumbers();
    return Limit.of(
        value -> !hasManyDigits(value) || all.test().test(value),
        Misfit.OUT_OF_RANGE,
        "the JSON has a number with more digits than the column keeps");
  }

  private static boolean hasManyDigits(Field value) {
    byte[] data = value.data();
    int digits = 0;
    for (int i = value.offset(); i < value.end() && digits <= SAFE_DIGITS; i++) {
      if (data[i] != '.') {
        digits = data[i] >= '0' && data[i] <= '9' ? digits + 1 : 0;
      }
    }
    return digits > SAFE_DIGITS;
  }

  /** Valid JSON in which no object has a key twice, as the column would drop one. */
  public static Limit distinctKeys() {
    return Limit.of(
        value -> parses(JSON, value, number -> true),
        Misfit.BAD_VALUE,
        "the text is not JSON, or an object in it has one key twice");
  }

  /** Like {@link #distinctKeys()}, for a column that keeps numbers in 64 bits. */
  public static Limit distinctKeysAndShortNumbers() {
    return Limit.of(
        value -> parses(JSON, value, JsonLimits::fits64Bits),
        Misfit.BAD_VALUE,
        "the text is not JSON, has one key twice, or has a number with more digits than the column keeps");
  }

  private static boolean fits64Bits(String number) {
    if (number.matches("-?\\d{1,18}|\\d{19}")) {
      return true;
    }
    if (number.matches("-?\\d{19,20}")) {
      BigInteger whole = new BigInteger(number);
      if (whole.bitLength() <= (whole.signum() < 0 ? 63 : 64)) {
        return true;
      }
    }
    try {
      Conversions.convert(number, Kind.TEXT, Kind.FLOAT64, false);
      return true;
    } catch (Misfit inexact) {
      return false;
    }
  }

  private static boolean parses(JsonFactory json, Field value, Predicate<String> numberFits) {
    try (JsonParser parser = json.createParser(ObjectReadContext.empty(), Values.text(value))) {
      int documents = 0;
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token.isNumeric() && !numberFits.test(parser.getString())) {
          return false;
        }
        documents += parser.streamReadContext().inRoot() ? 1 : 0;
      }
      return documents == 1;
    } catch (JacksonException e) {
      return false;
    }
  }
}
