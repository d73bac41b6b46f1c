package dev.driftless.agent;

import dev.driftless.agent.host.HostedPipeline;
import dev.driftless.core.Progress;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Timer;
import java.util.TimerTask;

/** Keeps a line for each pipeline at the foot of a terminal. */
final class ProgressBars implements AutoCloseable {
  private static final int BAR = 20;
  private static final int MOST_LINES = 10;
  private static final long REDRAW_MILLIS = 200;

  /** A shorter delivery would only flicker. */
  private static final Duration WORTH_A_BAR = Duration.ofMillis(400);

  private final Screen screen;
  private final List<HostedPipeline> pipelines;
  private final boolean alsoAtRest;
  private final Timer timer = new Timer("driftless-agent-bars", true);
  private boolean closed;

  ProgressBars(Screen screen, List<HostedPipeline> pipelines, boolean alsoAtRest) {
    this.screen = screen;
    this.pipelines = pipelines;
    this.alsoAtRest = alsoAtRest;
    timer.schedule(
        new TimerTask() {
          @Override
          public void run() {
            draw();
          }
        },
        0,
        REDRAW_MILLIS);
  }

  private synchronized void draw() {
    if (closed) {
      return;
    }
    int width = pipelines.stream().mapToInt(pipeline -> pipeline.name().length()).max().orElse(0);
    screen.showFooter(
        pipelines.stream()
            .map(one -> new Line(one, one.progress().filter(ProgressBars::isWorthABar)))
            .filter(line -> alsoAtRest || line.progress().isPresent())
            .sorted(Comparator.comparing(line -> line.progress().isEmpty()))
            .limit(MOST_LINES)
            .map(line -> Words.padded(line.pipeline().name(), width) + "  " + line.text())
            .toList());
  }

  private record Line(HostedPipeline pipeline, Optional<Progress> progress) {
    String text() {
      return progress
          .map(ProgressBars::bar)
          .orElseGet(() -> Words.number(pipeline.rowsSent()) + " rows sent");
    }
  }

  private static boolean isWorthABar(Progress progress) {
    return progress.elapsed().compareTo(WORTH_A_BAR) > 0;
  }

  /** Without an estimate of the rows, there is only their count and rate. */
  static String bar(Progress progress) {
    String counts =
        Words.number(progress.rows())
            + " rows  "
            + Words.number(Math.round(progress.rowsPerSecond()))
            + "/s";
    if (progress.fraction().isEmpty()) {
      return counts + "  " + progress.table();
    }
    double done = progress.fraction().getAsDouble();
    return "[%s] %3s%%  %s%s"
        .formatted(
            Words.padded("#".repeat((int) (done * BAR)), BAR),
            (int) (done * 100),
            counts,
            progress.timeLeft().map(left -> "  " + Words.time(left) + " left").orElse(""));
  }

  @Override
  public synchronized void close() {
    closed = true;
    timer.cancel();
    screen.showFooter(List.of());
  }
}
