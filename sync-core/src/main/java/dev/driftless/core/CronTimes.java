package dev.driftless.core;

import com.cronutils.model.Cron;
import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.field.CronFieldName;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * The ticks of a cron expression. The library is asked only about a calendar without clock changes,
 * since across one it skips a tick or gives it twice.
 */
final class CronTimes {
  private final String expression;
  private final ExecutionTime times;
  private final boolean everyHour;

  CronTimes(String expression, CronType type) {
    this.expression = expression.strip().replaceAll("\\s+", " ");
    Cron cron;
    try {
      // The library would change the case itself, by the default locale.
      String text =
          this.expression.startsWith("@")
              ? this.expression.toLowerCase(Locale.ROOT)
              : this.expression.toUpperCase(Locale.ROOT);
      if (type == CronType.UNIX) {
        // It reads SUN as 7, from which no range can rise.
        text = text.replaceAll("\\bSUN-(?!SUN)", "0-");
      }
      cron =
          new CronParser(CronDefinitionBuilder.instanceDefinitionFor(type)).parse(text).validate();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "The cron expression \"" + expression + "\" is not valid: " + e.getMessage(), e);
    }
    times = ExecutionTime.forCron(cron);
    everyHour =
        Set.of("*", "*/1", "0/1", "0-23")
            .contains(cron.retrieve(CronFieldName.HOUR).getExpression().asString());
    if (type != CronType.QUARTZ && local(LocalDate.EPOCH.atStartOfDay()).isEmpty()) {
      throw new IllegalArgumentException(
          "The cron expression \"" + expression + "\" names no day that exists");
    }
  }

  Optional<Instant> next(Instant after, ZoneId zone) {
    ZoneRules rules = zone.getRules();
    LocalDateTime now = LocalDateTime.ofInstant(after, zone);
    if (everyHour) {
      ZoneOffsetTransition change = rules.nextTransition(after);
      Optional<Instant> tick = local(now).map(at -> at.toInstant(rules.getOffset(after)));
      while (change != null && tick.isPresent() && !tick.get().isBefore(change.getInstant())) {
        ZoneOffset offset = change.getOffsetAfter();
        tick = local(change.getDateTimeAfter().minusSeconds(1)).map(at -> at.toInstant(offset));
        change = rules.nextTransition(change.getInstant());
      }
      return tick;
    }
    ZoneOffsetTransition repeat = rules.getTransition(now);
    if (repeat != null && !after.isBefore(repeat.getInstant())) {
      now = repeat.getDateTimeBefore().minusSeconds(1);
    }
    return local(now)
        .map(
            at -> {
              ZoneOffsetTransition change = rules.getTransition(at);
              return change != null && change.isGap()
                  ? change.getInstant()
                  : at.atZone(zone).toInstant();
            });
  }

  private Optional<LocalDateTime> local(LocalDateTime after) {
    return times
        .nextExecution(after.truncatedTo(ChronoUnit.SECONDS).atZone(ZoneOffset.UTC))
        .map(ZonedDateTime::toLocalDateTime);
  }

  @Override
  public String toString() {
    return expression;
  }
}
