package dev.driftless.core.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HexFormat;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DecimalsTest {
  @Property(seed = "1", tries = 1000)
  void aDecimalAgreesWithBigDecimal(
      @ForAll long high, @ForAll int low, @ForAll @IntRange(min = -30, max = 50) int scale) {
    BigDecimal number =
        new BigDecimal(BigInteger.valueOf(high).multiply(BigInteger.valueOf(low)), scale);
    BigDecimal plain = number.setScale(Math.max(0, scale));
    Field field = Values.field(number, Kind.DECIMAL);

    assertThat(Values.read(field)).isEqualTo(plain);
    assertThat(Values.text(field)).isEqualTo(plain.toPlainString());
    if (number.signum() != 0) {
      assertThat(Decimals.magnitude(field)).isEqualTo(number.precision() - number.scale());
      assertThat(Decimals.neededScale(field)).isEqualTo(number.stripTrailingZeros().scale());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "12345.678, 0003000100000003000109291a7c",
    "-0.00001, 0001fffe4000000503e8",
    "10000, 00010001000000000001",
    "-0.00, 0000000000000002",
    "007.5, 000200000000000100071388"
  })
  void theLayoutIsGroupsOfFourDigits(String text, String hex) {
    Bytes out = new Bytes(0);
    Decimals.parse(text.getBytes(UTF_8), out);

    assertThat(HexFormat.of().formatHex(out.toArray())).isEqualTo(hex);
  }

  @ParameterizedTest
  @ValueSource(doubles = {Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY})
  void whatIsNotFiniteIsADouble(Double value) {
    Field field = Values.field(value, Kind.DECIMAL);

    assertThat(Decimals.isFinite(field)).isFalse();
    assertThat(Values.read(field)).isEqualTo(value);
  }

  @Test
  void theLargestAndSmallestDigitsAreKept() {
    assertThat(Values.text(Values.field(new BigDecimal("9e131071"), Kind.DECIMAL)))
        .isEqualTo("9" + "0".repeat(131_071));
    assertThat(Values.read(Values.field(new BigDecimal("1e-16383"), Kind.DECIMAL)))
        .isEqualTo(new BigDecimal("1e-16383"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"1e131072", "1e-16384", "1e999999999"})
  void anythingBeyondIsRefused(BigDecimal number) {
    assertThatThrownBy(() -> Values.field(number, Kind.DECIMAL)).isInstanceOf(Misfit.class);
  }
}
