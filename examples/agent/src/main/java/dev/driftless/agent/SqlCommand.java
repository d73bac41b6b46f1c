package dev.driftless.agent;

import dev.driftless.agent.config.Databases;
import dev.driftless.agent.config.Mistake;
import dev.driftless.agent.host.Host;
import dev.driftless.hashing.Synchronize;
import dev.driftless.hashing.SynchronizeReport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "sql", description = "Run a synchronize statement on the file's databases.")
final class SqlCommand implements Action {
  @Parameters(paramLabel = "STATEMENT", description = "Such as \"synchronize a@dwh from a@erp\".")
  String statement = "";

  @Option(names = "--dry-run", description = "Say what would change, and change nothing.")
  boolean dryRun;

  @Option(
      names = "--database",
      paramLabel = "NAME",
      description = "The database of the tables that have no @.")
  @Nullable String home;

  @Override
  public void perform(Agent agent, Host host, Answer answer) {
    Synchronize sync = parse(host.config().databases());
    SynchronizeReport report = dryRun ? sync.dryRun() : sync.run();
    answer
        .json
        .put("dryRun", dryRun)
        .put("inserted", report.inserted())
        .put("updated", report.updated())
        .put("deleted", report.deleted())
        .put("conflicts", report.conflicts())
        .put("seconds", report.elapsed());
    answer.say(
        "%s%s inserted, %s updated, %s deleted, %s rejected, %s conflicts in %s"
            .formatted(
                dryRun ? "Dry run: " : "",
                Words.number(report.inserted()),
                Words.number(report.updated()),
                Words.number(report.deleted()),
                Words.number(report.rejected()),
                Words.number(report.conflicts()),
                Words.time(report.elapsed())));
    if (dryRun) {
      long changes = report.inserted() + report.updated() + report.deleted();
      answer.atBest(Exit.attentionIf(changes > 0));
      answer.differences(changes, report.differences());
    }
    answer.rejected(report.rejected(), report.rejects());
    answer.notices(report.notices());
  }

  private Synchronize parse(Databases databases) {
    try {
      return home == null
          ? Synchronize.statement(statement, databases.asMap())
          : Synchronize.statement(statement, databases.get(home), databases.asMap());
    } catch (IllegalArgumentException e) {
      throw new Mistake(String.valueOf(e.getMessage()));
    }
  }
}
