package dev.driftless.cdc.polling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftless.cdc.Watermark;
import dev.driftless.testkit.Engine;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The kinds of value that a watermark follows. */
abstract class ValueContract extends Contract {
  ValueContract(Engine engine) {
    super(engine);
  }

  void assertFollows(String type, IntFunction<String> value) {
    create(type);
    assertSends(0, watermark());
    source.fill(1, 20, i -> value.apply(i) + ", 0");
    Watermark narrow = watermark().lookBack(Duration.ZERO).lookBackRows(0);
    assertSends(20, narrow);
    insert(21, value.apply(20));
    insert(22, value.apply(21));
    source.execute("UPDATE #a SET v = 1, stamp = " + value.apply(22) + " WHERE id = 1");
    assertSends(3, narrow);
    source.execute("UPDATE #a SET v = 1 WHERE id = 2");
    assertThat(run(narrow).written()).as("a row below the window").isZero();
  }

  @Test
  void aTimestampIsFollowed() {
    assertFollows(timestamp(), Contract::hour);
  }

  @Test
  void aTimestampWithAZoneIsFollowed() {
    assertFollows(instant(), Contract::hour);
  }

  @Test
  void aDateIsFollowed() {
    assertFollows("date", i -> "'" + START.toLocalDate().plusDays(i) + "'");
  }

  @Test
  void aLargeIntegerIsFollowed() {
    assertFollows("bigint", i -> Long.toString(Long.MAX_VALUE - 22 + i));
  }

  @Test
  void aNegativeDecimalIsFollowed() {
    assertFollows("decimal(12, 3)", i -> (i - 50) + ".125");
  }

  @Test
  void aDoubleIsFollowed() {
    assertFollows("double precision", i -> i + ".1");
  }

  @Test
  void textIsFollowed() {
    assertFollows("varchar(20)", i -> "'it''s?" + (100 + i) + "'");
  }

  @Test
  void aTimeKeptAsTextIsFollowed() {
    assertFollows("varchar(30)", i -> hour(i).replace(' ', 'T'));
  }

  @Test
  void aRowIsFoundWhenAnyOfSeveralColumnsRises() {
    both(
        "CREATE TABLE #a (id int PRIMARY KEY, made "
            + timestamp()
            + ", stamp "
            + timestamp()
            + ")");
    source.fill(1, 9, i -> hour(i) + ", NULL");
    Watermark either = Watermark.of(source.table("#a"), "made", "stamp");
    assertSends(9, either);
    source.execute("UPDATE #a SET stamp = " + hour(10) + " WHERE id = 1");
    assertSends(1, either);
    source.fill(10, 10, i -> hour(11) + ", " + hour(11));
    source.fill(11, 11, i -> hour(12) + ", NULL");
    source.fill(12, 12, i -> "NULL, NULL");
    assertSends(3, either);
  }

  @Test
  void anExpressionIsFollowed() {
    createHourly(9);
    Watermark latest =
        Watermark.ofExpression(source.table("#a"), "COALESCE(stamp, stamp) -- the same");
    assertSends(9, latest);
    insert(10, "'9999-01-01 00:00:00'");
    insert(11, "NULL");
    assertSends(2, latest);
    insert(12, literal(START.plusHours(9).minusMinutes(1)));
    assertSends(1, latest);
  }

  @Test
  void aNumericExpressionIsFollowed() {
    createHourly(9);
    Watermark sum =
        Watermark.ofExpression(source.table("#a"), "id + v")
            .lookBack(Duration.ZERO)
            .lookBackRows(0);
    assertSends(9, sum);
    source.execute("UPDATE #a SET v = 50 WHERE id = 1");
    assertSends(1, sum);
  }

  @Test
  void rowsBelowTheStartingTimeAreLeftOut() {
    createHourly(5);
    Watermark late = watermark().startingAt(START.plusHours(4));
    run(late);
    insert(6, hour(6));
    insert(7, hour(0));
    assertThat(run(late).written()).isOne();
    assertThat(delivered()).containsExactly("4", "5", "6");
  }

  @Test
  void rowsBelowTheStartingNumberAreLeftOut() {
    createHourly(5);
    run(Watermark.of(source.table("#a"), "id").startingAt(4L));
    assertThat(delivered()).containsExactly("4", "5");
  }

  @Test
  void aStartingValueOfAnotherKindIsRefused() {
    createHourly(1);
    assertThatThrownBy(() -> run(watermark().startingAt("soon")))
        .hasMessageContaining("starting value soon");
  }

  @ParameterizedTest
  @ValueSource(strings = {"'9999-12-31 23:59:59'", "'2100-01-01 00:00:00'"})
  void nullAncientAndFutureValuesArriveAndBlindNothing(String future) {
    create(timestamp());
    insert(1, "NULL");
    insert(2, "'1961-04-12 06:07:00'");
    insert(3, future);
    assertSends(3, watermark());
    insert(4, "'1970-01-01 00:00:00'");
    assertSends(1, watermark());
    insert(5, hour(1));
    insert(6, "NULL");
    source.execute("UPDATE #a SET v = 1 WHERE id IN (1, 3)");
    assertSends(4, watermark());
  }

  @Test
  void oneHugeNumberBlindsNothing() {
    create("bigint");
    source.fill(1, 1500, i -> (i == 1 ? Long.MAX_VALUE : i) + ", 0");
    assertSends(1500, watermark());
    insert(1501, "1501");
    assertSends(1, watermark());
  }

  @Test
  void rowsThatDifferInTheLastFractionalDigitArriveOnce() {
    create(timestamp());
    for (int i = 7; i <= 9; i++) {
      insert(i, "'2020-06-01 12:00:00.99999" + i + "'");
      assertSends(1, watermark().lookBack(Duration.ZERO));
    }
  }

  @Test
  void aWriterWhoseClockIsMinutesBehindIsSeen() {
    createHourly(3);
    assertSends(3, watermark());
    insert(4, literal(START.plusHours(3).minusMinutes(4)));
    assertSends(1, watermark());
  }

  @ParameterizedTest
  @ValueSource(strings = {"2020-10-25T02:00", "2020-11-01T01:00", "2019-02-16T23:00"})
  void anHourThatAWallClockRepeatsIsSeenTwice(LocalDateTime repeated) {
    create(timestamp());
    int id = 0;
    for (int minutes : List.of(-30, 30, 59, 1, 40, 70)) {
      insert(++id, literal(repeated.plusMinutes(minutes)));
      assertSends(1, watermark());
    }
  }
}
