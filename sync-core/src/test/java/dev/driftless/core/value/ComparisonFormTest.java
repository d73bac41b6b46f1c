package dev.driftless.core.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ComparisonFormTest {
  private static final ComparisonForm PLAIN = new ComparisonForm(null, false, false);
  private static final ComparisonForm JSON = new ComparisonForm(null, false, true);

  private static String spelled(ComparisonForm form, Object value) {
    Bytes out = new Bytes(16);
    form.append(Values.field(value, Values.kindOf(value)), out);
    assertThat(Bytes.intAt(out.array(), 1)).isEqualTo(out.size() - 5);
    return (char) out.array()[0] + new String(out.array(), 5, out.size() - 5, UTF_8);
  }

  static Stream<Arguments> forms() {
    return Stream.of(
        Arguments.of(PLAIN, true, "N1"),
        Arguments.of(PLAIN, (short) -100, "N-100"),
        Arguments.of(PLAIN, new BigDecimal("100.00"), "N100"),
        Arguments.of(PLAIN, new BigDecimal("0.000"), "N0"),
        Arguments.of(PLAIN, new BigDecimal("-1.50"), "N-1.5"),
        Arguments.of(PLAIN, 100.0, "N100"),
        Arguments.of(PLAIN, 1e10, "N10000000000"),
        Arguments.of(PLAIN, 1e-7, "N0.0000001"),
        Arguments.of(PLAIN, -0.0, "N-0"),
        Arguments.of(PLAIN, 0.5f, "N0.5"),
        Arguments.of(PLAIN, Double.NaN, "NNaN"),
        Arguments.of(PLAIN, "1 ", "T1 "),
        Arguments.of(PLAIN, new byte[] {'1'}, "B1"),
        Arguments.of(
            PLAIN,
            OffsetDateTime.parse("2024-01-01T01:00:00.000000001+02:00"),
            "T2023-12-31 23:00:00.000000001"),
        Arguments.of(PLAIN, new UUID(0, 10), "T00000000-0000-0000-0000-00000000000a"),
        Arguments.of(new ComparisonForm(null, true, false), " a  ", "T a"),
        Arguments.of(
            new ComparisonForm(Kind.TIMESTAMP, false, false),
            "2024-01-01T10:00",
            "T2024-01-01 10:00:00"),
        Arguments.of(new ComparisonForm(Kind.DATE, false, false), "0000-00-00", "T0000-00-00"),
        Arguments.of(new ComparisonForm(Kind.TEXT, false, false), 7, "T7"),
        Arguments.of(
            JSON,
            " { \"b\" : [1.0, 1e2, null], \"a\" : \"\\u00e9\\\"\" } ",
            "T{\"a\":\"é\\\"\",\"b\":[1,1E+2,null]}"),
        Arguments.of(JSON, "{\"a\":2,\"a\":1}", "T{\"a\":2,\"a\":1}"),
        Arguments.of(JSON, "1 2", "T1 2"),
        Arguments.of(JSON, "[1e99999999999]", "T[1e99999999999]"),
        Arguments.of(
            JSON, "[ ".repeat(500) + "]".repeat(500), "T" + "[".repeat(500) + "]".repeat(500)),
        Arguments.of(
            JSON, "[ ".repeat(501) + "]".repeat(501), "T" + "[ ".repeat(501) + "]".repeat(501)),
        Arguments.of(JSON, "[".repeat(5000), "T" + "[".repeat(5000)));
  }

  @ParameterizedTest
  @MethodSource("forms")
  void aValueHasOneForm(ComparisonForm form, Object value, String expected) {
    assertThat(spelled(form, value)).isEqualTo(expected);
  }
}
