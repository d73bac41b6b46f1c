package dev.driftless.cdc.polling;

import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.cdc.Watermark;
import dev.driftless.core.SyncReport;
import dev.driftless.jdbc.Database;
import dev.driftless.testkit.Engine;
import java.time.LocalDateTime;
import org.junit.jupiter.api.Test;

/** A watermark on MariaDB, where a session can have a clock of its own. */
class SetBackClockTest extends Contract {
  SetBackClockTest() {
    super(Engine.MARIADB);
  }

  private SyncReport runAt(LocalDateTime now) {
    String url = source.url();
    String clock = "sessionVariables=timestamp=" + now.toEpochSecond(UTC);
    try (Database database =
        Database.connect(
            url + (url.contains("?") ? "&" : "?") + clock,
            source.plain.user(),
            source.plain.password())) {
      return run(Watermark.of(database.table(source.name("#a")), "stamp"));
    }
  }

  @Test
  void rowsThatWereStampedLongBeforeTheNextRunArrive() {
    createHourly(6);
    runAt(START.plusHours(6));
    insert(7, literal(START.plusMinutes(130)));
    insert(8, literal(START.plusMinutes(190)));

    assertThat(runAt(START.plusMinutes(200)).notices()).anyMatch(text -> text.contains("set back"));

    assertCopied();
    assertThat(runAt(START.plusMinutes(201)).written()).isZero();
  }

  @Test
  void aSmallCorrectionSendsNothingAgain() {
    createHourly(6);
    insert(7, literal(START.plusHours(6).minusMinutes(1)));
    runAt(START.plusHours(6));

    assertThat(runAt(START.plusHours(6).minusSeconds(20)).written()).isZero();
  }
}
