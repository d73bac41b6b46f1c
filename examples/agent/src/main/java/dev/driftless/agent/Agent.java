package dev.driftless.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.driftless.agent.config.Config;
import dev.driftless.agent.config.Mistake;
import dev.driftless.agent.config.Secrets;
import dev.driftless.agent.host.Host;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Runs and controls the pipelines of one YAML file. An instance carries out one command line. */
@Command(
    name = "driftless-agent",
    description = "Runs and controls the pipelines of one YAML file.",
    synopsisSubcommandLabel = "COMMAND",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:All is well",
      "1:It failed",
      "2:There is a mistake in the file or on the command line",
      "3:There are differences, rejected rows or failing pipelines",
      "4:A pipeline was paused, disabled, stopped or running elsewhere"
    })
public final class Agent {
  private static final List<Class<?>> COMMANDS =
      List.of(
          RunCommand.class,
          StatusCommand.class,
          CheckCommand.class,
          Comparing.Verify.class,
          Comparing.Resync.class,
          Controls.Resend.class,
          Controls.Pause.class,
          Controls.Resume.class,
          Controls.Disable.class,
          Controls.Enable.class,
          ProbeCommand.class,
          RejectsCommand.class,
          SqlCommand.class);

  @Option(
      names = {"-c", "--config"},
      paramLabel = "FILE",
      scope = ScopeType.INHERIT,
      description = "The YAML file. The default is driftless.yaml.")
  Path file = Path.of("driftless.yaml");

  @Option(names = "--json", scope = ScopeType.INHERIT, description = "Answer in JSON.")
  boolean json;

  @Option(
      names = {"-v", "--verbose"},
      scope = ScopeType.INHERIT,
      description = "Log details and stack traces.")
  boolean verbose;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;

  final Surroundings around;

  /** That of the running agent, if this command has come through its socket. */
  private final @Nullable Host running;

  Agent(Surroundings around, @Nullable Host running) {
    this.around = around;
    this.running = running;
  }

  @SuppressWarnings(
      "SystemConsoleNull") // It is null on the long-term releases, without a terminal.
  public static void main(String[] arguments) {
    System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
    System.setProperty("picocli.disable.closures", "true");
    Screen screen =
        new Screen(
            new PrintWriter(System.out, false, UTF_8),
            new PrintWriter(System.err, false, UTF_8),
            System.console() != null && !Objects.equals(System.getenv("TERM"), "dumb"));
    Secrets secrets = new Secrets();
    Logs.install(screen, secrets);
    Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
    Surroundings around =
        new Surroundings(System.getenv(), temporary, screen, secrets, Signals::onStop);
    System.exit(new Agent(around, null).execute(List.of(arguments)));
  }

  int execute(List<String> arguments) {
    CommandLine line = new CommandLine(this);
    // Picocli reflects on each command that it is given, which slows the start.
    List<Class<?>> named =
        COMMANDS.stream()
            .filter(type -> arguments.contains(type.getAnnotation(Command.class).name()))
            .toList();
    (named.isEmpty() ? COMMANDS : named).forEach(line::addSubcommand);
    line.setOut(around.screen().out)
        .setErr(around.screen().err)
        .setExpandAtFiles(false)
        .setParameterExceptionHandler(this::misused)
        .setExecutionStrategy(this::carryOut);
    line.getCommandSpec()
        .version("driftless-agent " + Agent.class.getPackage().getImplementationVersion());
    return line.execute(arguments.toArray(String[]::new));
  }

  private int misused(ParameterException e, String[] arguments) {
    json |= List.of(arguments).contains("--json");
    Answer answer = newAnswer();
    answer.fail(new Mistake(String.valueOf(e.getMessage())));
    if (!UnmatchedArgumentException.printSuggestions(e, around.screen().err)) {
      e.getCommandLine().usage(around.screen().err);
    }
    around.screen().err.flush();
    return finish(answer);
  }

  private int carryOut(ParseResult parsed) {
    if (CommandLine.printHelpIfRequested(parsed)) {
      return Exit.OK.code;
    }
    List<CommandLine> path = parsed.asCommandLineList();
    CommandLine last = path.get(path.size() - 1);
    if (!(last.getCommandSpec().userObject() instanceof Action action)) {
      throw new ParameterException(last, "Name a command");
    }
    Answer answer = newAnswer();
    try {
      if (running != null) {
        action.perform(this, running, answer);
        return finish(answer);
      }
      Optional<CommandSocket.Reply> reply =
          action.prefersRunningAgent()
              ? CommandSocket.call(
                  around.temporary(),
                  file,
                  new CommandSocket.Request(parsed.originalArgs(), around.environment()))
              : Optional.empty();
      if (reply.isPresent()) {
        around.screen().out.append(reply.get().out()).flush();
        around.screen().err.append(reply.get().err()).flush();
        return reply.get().exit();
      }
      performHere(action, answer);
    } catch (RuntimeException e) {
      answer.fail(e);
    }
    return finish(answer);
  }

  private void performHere(Action action, Answer answer) {
    if (verbose) {
      Logs.beVerbose();
    }
    try (Host host = new Host(Config.read(file, around.environment(), around.secrets()))) {
      if (action.prefersRunningAgent()) {
        around.onStop().accept(host::close);
      }
      action.perform(this, host, answer);
    }
  }

  private Answer newAnswer() {
    return new Answer(around.screen(), !json, around.secrets(), "");
  }

  private int finish(Answer answer) {
    if (json) {
      around.screen().out.append(answer.json.toString()).append('\n').flush();
    }
    return answer.exit().code;
  }

  boolean isInRunningAgent() {
    return running != null;
  }

  /** Carries out the commands of other processes on a host, until the result is closed. */
  Optional<CommandSocket> takeCommands(Host host) {
    return CommandSocket.listen(
        around.temporary(),
        file,
        request -> {
          if (host.config().variables().differIn(request.environment())) {
            return Optional.empty();
          }
          StringWriter out = new StringWriter();
          StringWriter err = new StringWriter();
          Screen screen = new Screen(new PrintWriter(out), new PrintWriter(err), false);
          Surroundings theirs =
              new Surroundings(
                  around.environment(), around.temporary(), screen, around.secrets(), stop -> {});
          int exit = new Agent(theirs, host).execute(request.arguments());
          return Optional.of(new CommandSocket.Reply(exit, out.toString(), err.toString()));
        });
  }
}
