package dev.driftless.agent.config;

import dev.driftless.core.Schedule;
import java.util.Optional;

/** Reads {@code every}, or {@code cron} with its {@code zone}. */
final class Schedules {
  private Schedules() {}

  static Optional<Schedule> of(Section section) {
    return section
        .anyOf("every", "cron")
        .map(
            when ->
                when.name().equals("every")
                    ? when.blame(() -> Schedule.every(Quantities.duration(when)))
                    : new Steps<Schedule>(section)
                        .with("zone", Quantities::zone, Schedule::in)
                        .applyTo(when.as(Schedule::cron)));
  }

  static Schedule require(Setting setting) {
    return of(setting.section(Form.SCHEDULE))
        .orElseThrow(() -> setting.mistake(setting.name() + " needs every or cron"));
  }
}
