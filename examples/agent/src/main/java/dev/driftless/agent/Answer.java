package dev.driftless.agent;

import dev.driftless.agent.config.Mistake;
import dev.driftless.agent.config.Secrets;
import dev.driftless.agent.config.Spelling;
import dev.driftless.agent.host.Json;
import dev.driftless.core.Difference;
import dev.driftless.core.Reject;
import dev.driftless.core.SyncReport;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.Logger;

/** What a command says of itself or of one pipeline, both as text and as JSON. For one thread. */
final class Answer {
  private static final Logger LOG = Logger.getLogger(Answer.class.getName());

  /** The text lists so many rejects or differences, and the JSON all that the report has. */
  private static final int LISTED = 20;

  final Json json = new Json();
  final Secrets secrets;
  private final Screen screen;
  private final boolean asText;
  private final String prefix;
  private Exit exit = Exit.OK;

  Answer(Screen screen, boolean asText, Secrets secrets, String prefix) {
    this.screen = screen;
    this.asText = asText;
    this.secrets = secrets;
    this.prefix = prefix;
  }

  Exit exit() {
    return exit;
  }

  void atBest(Exit worse) {
    exit = worse.compareTo(exit) > 0 ? worse : exit;
  }

  void say(String line) {
    if (asText) {
      screen.print(prefix + line);
    }
  }

  void detail(String line) {
    if (asText) {
      screen.print("  " + line);
    }
  }

  /** Does the same for several things, and goes on where one fails. */
  <T> void forEach(
      String key, List<T> things, Function<T, String> name, BiConsumer<T, Answer> work) {
    List<Json> parts = new ArrayList<>();
    json.put(key, parts);
    for (T thing : things) {
      Answer part = new Answer(screen, asText, secrets, name.apply(thing) + ": ");
      parts.add(part.json.put("name", name.apply(thing)));
      try {
        work.accept(thing, part);
      } catch (RuntimeException e) {
        part.fail(e);
      }
      atBest(part.exit);
    }
  }

  /** A failure goes to standard error in any case. */
  void fail(RuntimeException e) {
    atBest(e instanceof Mistake ? Exit.MISTAKE : Exit.FAILED);
    json.put("error", secrets.hide(e));
    screen.warn((e instanceof Mistake ? "" : prefix) + secrets.hide(e));
    LOG.log(Level.FINE, "In full", e);
  }

  void report(SyncReport report) {
    json.put("outcome", report.outcome())
        .put("written", report.written())
        .put("deleted", report.deleted())
        .put("seconds", report.elapsed());
    String counts =
        "%s written, %s deleted, %s rejected in %s"
            .formatted(
                Words.number(report.written()),
                Words.number(report.deleted()),
                Words.number(report.rejected()),
                Words.time(report.elapsed()));
    String outcome = Spelling.of(report.outcome());
    switch (report.outcome()) {
      case COMPLETED -> say(counts);
      case UNCHANGED -> say("its probe saw no change");
      case OUTSIDE_WINDOW -> say("it is outside its probe's hours");
      case FAILED -> end(Exit.FAILED, "failed after " + counts);
      case STOPPED -> end(Exit.NOT_RUN, "stopped after " + counts);
      case RUNNING_ELSEWHERE -> end(Exit.NOT_RUN, "not run, as another process is running it");
      case PAUSED, DISABLED -> end(Exit.NOT_RUN, "not run, as it is " + outcome);
    }
    rejected(report.rejected(), report.rejects());
    notices(report.notices());
  }

  private void end(Exit how, String line) {
    atBest(how);
    say(line);
  }

  void rejected(long count, List<Reject> rejects) {
    atBest(Exit.attentionIf(count > 0));
    json.put("rejected", count).put("rejects", Json.rejects(rejects, secrets));
    list(count, rejects.stream().limit(LISTED).map(Reject::toString).map(secrets::hide).toList());
  }

  void differences(long count, List<Difference> differences) {
    json.put(
        "differences",
        differences.stream()
            .map(
                one ->
                    new Json()
                        .put("table", one.table())
                        .put("type", one.type())
                        .put("key", one.key())
                        .put("columns", one.columns()))
            .toList());
    list(
        count,
        differences.stream()
            .limit(LISTED)
            .map(
                one ->
                    "%s [%s] %s %s"
                        .formatted(
                            one.table(),
                            one.key(),
                            Spelling.of(one.type()),
                            String.join(", ", one.columns()))
                        .strip())
            .toList());
  }

  void list(long count, List<String> first) {
    first.forEach(this::detail);
    if (count > first.size()) {
      detail("and " + Words.number(count - first.size()) + " more");
    }
  }

  void notices(List<String> notices) {
    List<String> shown = notices.stream().map(secrets::hide).toList();
    json.put("notices", shown);
    shown.forEach(this::detail);
  }
}
