package dev.driftless.jdbc.values;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.format.DateTimeFormatter.ISO_LOCAL_DATE_TIME;
import static java.time.format.DateTimeFormatter.ISO_LOCAL_TIME;
import static net.jqwik.api.Arbitraries.integers;
import static net.jqwik.api.Arbitraries.longs;
import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.core.value.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterContainer;

/**
 * Random values of every kind, to each other database and back, in the {@code .kinds} tables'
 * types.
 */
class RoundTripTest {
  private static final Sites SITES = new Sites();
  private static final Sites HOME = new Sites();

  @AfterContainer
  static void close() throws SQLException {
    HOME.close();
    SITES.close();
  }

  @Property(
      tries = 2,
      seed = "20240229",
      shrinking = ShrinkingMode.OFF,
      edgeCases = EdgeCasesMode.NONE)
  void valuesComeBackAsTheyLeft(@ForAll("values") Map<Kind, List<String>> values) {
    List<String> faults = new ArrayList<>();
    for (Flavor from : Flavor.sources()) {
      List<TypeCase> types =
          from.table(".kinds").stream()
              .map(
                  line ->
                      new TypeCase(
                          line.get(1),
                          Form.valueOf(line.get(2)),
                          false,
                          Objects.requireNonNull(values.get(Kind.valueOf(line.get(0)))).stream()
                              .map(line.get(3)::formatted)
                              .toList(),
                          List.of()))
              .toList();
      Site source = SITES.source(from);
      Site home = HOME.target(from);
      Sheet sheet = new Sheet(source, SITES.newTableName(), types, false);
      sheet.create(home);
      for (Flavor to : Flavor.values()) {
        Site away = SITES.target(to);
        var out = away.load(source.database.table(sheet.name), away.writer());
        sheet
            .faults(away, sheet.name, out, false)
            .forEach(fault -> faults.add(from + " to " + to + ": " + fault));
        home.execute("DELETE FROM `" + sheet.name + "`");
        var back = home.load(away.database.table(sheet.name), home.writer());
        sheet
            .faults(home, sheet.name, back, false)
            .forEach(fault -> faults.add(from + " back from " + to + ": " + fault));
      }
    }
    assertThat(faults).isEmpty();
  }

  @Provide
  Arbitrary<Map<Kind, List<String>>> values() {
    Map<Kind, Arbitrary<String>> texts = texts();
    List<Kind> kinds = List.copyOf(texts.keySet());
    return Combinators.combine(texts.values().stream().map(text -> text.list().ofSize(20)).toList())
        .as(
            lists -> {
              Map<Kind, List<String>> values = new EnumMap<>(Kind.class);
              for (int i = 0; i < kinds.size(); i++) {
                values.put(kinds.get(i), lists.get(i));
              }
              return values;
            });
  }

  private static Map<Kind, Arbitrary<String>> texts() {
    Arbitrary<Long> any = between(Long.MIN_VALUE, Long.MAX_VALUE);
    Arbitrary<Integer> codePoint =
        Arbitraries.oneOf(
            integers().between(1, 127),
            integers().between(128, 0xd7ff),
            integers().between(0xe000, 0x10ffff));
    Map<Kind, Arbitrary<String>> texts = new EnumMap<>(Kind.class);
    texts.put(Kind.BOOLEAN, Arbitraries.of("TRUE", "FALSE"));
    texts.put(Kind.INT16, Arbitraries.shorts().map(String::valueOf));
    texts.put(Kind.INT32, integers().map(String::valueOf));
    texts.put(Kind.INT64, any.map(String::valueOf));
    texts.put(
        Kind.DECIMAL,
        Combinators.combine(any, integers().between(-2, 9))
            .as(
                (digits, scale) ->
                    new BigDecimal(BigInteger.valueOf(digits), scale).toPlainString()));
    texts.put(
        Kind.FLOAT32,
        any.map(bits -> (double) Float.intBitsToFloat(bits.intValue()))
            .filter(n -> Double.isFinite(n) && n != 0)
            .map(String::valueOf));
    texts.put(
        Kind.FLOAT64,
        any.map(Double::longBitsToDouble)
            .filter(n -> Double.isFinite(n) && n != 0)
            .map(String::valueOf));
    texts.put(
        Kind.TEXT,
        codePoint
            .list()
            .ofMaxSize(30)
            .map(
                points ->
                    HexFormat.of()
                        .formatHex(
                            new String(
                                    points.stream().mapToInt(point -> point).toArray(),
                                    0,
                                    points.size())
                                .getBytes(UTF_8))));
    texts.put(
        Kind.BINARY,
        Arbitraries.bytes().array(byte[].class).ofMaxSize(60).map(HexFormat.of()::formatHex));
    texts.put(
        Kind.DATE, between(-719_162, 2_932_896).map(day -> LocalDate.ofEpochDay(day).toString()));
    texts.put(
        Kind.TIME,
        between(0, 86_399_999_999L)
            .map(micros -> LocalTime.ofNanoOfDay(micros * 1000).format(ISO_LOCAL_TIME)));
    texts.put(Kind.TIMESTAMP, timestamps(-62_135_596_800L, 253_402_300_799L));
    texts.put(Kind.INSTANT, timestamps(1, Integer.MAX_VALUE));
    // MariaDB's type refuses some values that are no UUID of the standard's.
    texts.put(
        Kind.UUID,
        any.map(seed -> UUID.nameUUIDFromBytes(seed.toString().getBytes(UTF_8)).toString()));
    texts.put(
        Kind.JSON,
        Combinators.combine(Arbitraries.strings().alpha().ofMaxLength(9), any)
            .as((name, number) -> "{\"" + name + "\":[" + number + ",null]}"));
    texts.put(
        Kind.BITS,
        between(1 << 20, (1 << 21) - 1).map(bits -> Long.toBinaryString(bits).substring(1)));
    return texts;
  }

  private static Arbitrary<String> timestamps(long firstSecond, long lastSecond) {
    return between(firstSecond * 1_000_000, lastSecond * 1_000_000)
        .map(
            micros ->
                LocalDate.EPOCH
                    .atStartOfDay()
                    .plus(micros, ChronoUnit.MICROS)
                    .format(ISO_LOCAL_DATE_TIME)
                    .replace('T', ' '));
  }

  private static Arbitrary<Long> between(long min, long max) {
    return longs().between(min, max).withDistribution(RandomDistribution.uniform());
  }
}
