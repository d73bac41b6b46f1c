package dev.driftless.cdc;

import static java.util.Objects.requireNonNull;

import dev.driftless.cdc.internal.watermark.Poll;
import dev.driftless.cdc.internal.watermark.Rule;
import dev.driftless.cdc.internal.watermark.StartedContents;
import dev.driftless.core.Backlog;
import dev.driftless.core.ChangeDetector;
import dev.driftless.core.Checkpoint;
import dev.driftless.core.ConnectionUse;
import dev.driftless.core.Contents;
import dev.driftless.core.Run;
import dev.driftless.core.Schedule;
import dev.driftless.core.TableSchema;
import dev.driftless.core.value.Values;
import dev.driftless.jdbc.Table;
import dev.driftless.jdbc.dialect.Dialect;
import dev.driftless.jdbc.internal.read.Source;
import dev.driftless.jdbc.internal.read.TableContents;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A detector that finds rows by a value that rises when they are written: a timestamp, a number, or
 * text in its natural order. It needs only SELECT.
 *
 * <p>Its first run loads the table. Each later one reads a window: the rows from a little below the
 * highest value on, those with a value in the future, and those with none. It sends the ones that
 * differ from the last run's. The window does not move past a transaction that is still open. It
 * sees no deletes without {@link #syncDeletes}. Immutable and thread-safe.
 */
public final class Watermark implements ChangeDetector {
  private final Rule rule;

  private Watermark(Rule rule) {
    this.rule = rule;
  }

  /** Follows one column, or several. A row is found when any of them has risen. */
  public static Watermark of(Table table, String column, String... more) {
    TableSchema schema = table.schema();
    Dialect dialect = table.source().database().dialect();
    return over(
        table,
        Stream.concat(Stream.of(column), Stream.of(more))
            .map(name -> dialect.quote(schema.columns().get(schema.indexOf(name)).name()))
            .toList());
  }

  /**
   * Follows an expression in the source's SQL. It runs as it is, so it must not hold untrusted
   * input.
   */
  public static Watermark ofExpression(Table table, String expression) {
    return over(table, List.of("(" + expression + "\n)"));
  }

  private static Watermark over(Table table, List<String> expressions) {
    return new Watermark(
        new Rule(table.source(), expressions, List.of(), Duration.ofMinutes(5), 1000, null));
  }

  /** Leaves out rows whose value is below this. Takes one value for each column. */
  public Watermark startingAt(Object... values) {
    if (values.length != rule.expressions().size()) {
      throw new IllegalArgumentException(
          "startingAt needs "
              + rule.expressions().size()
              + " values, one for each column, not "
              + values.length);
    }
    Stream.of(values).forEach(Values::kindOf);
    return new Watermark(
        new Rule(
            rule.source(),
            rule.expressions(),
            List.of(values),
            rule.lookBack(),
            rule.lookBackRows(),
            rule.deletes()));
  }

  /**
   * How far the writers' clocks may be apart. The default is 5 minutes. The window starts so long
   * before the highest timestamp, or at the highest number or text that was seen so long ago.
   */
  public Watermark lookBack(Duration time) {
    if (time.isNegative()) {
      throw new IllegalArgumentException("lookBack cannot be negative: " + time);
    }
    return new Watermark(
        new Rule(
            rule.source(),
            rule.expressions(),
            rule.start(),
            time,
            rule.lookBackRows(),
            rule.deletes()));
  }

  /**
   * For numbers and text, how many of the highest rows always stay in the window, for writers that
   * take ids in blocks. The default is 1,000.
   */
  public Watermark lookBackRows(int rows) {
    if (rows < 0) {
      throw new IllegalArgumentException("lookBackRows cannot be negative: " + rows);
    }
    return new Watermark(
        new Rule(
            rule.source(),
            rule.expressions(),
            rule.start(),
            rule.lookBack(),
            rows,
            rule.deletes()));
  }

  /**
   * Also deletes the destination's rows whose keys the source no longer has, in the first run at or
   * after each tick. That reads every key, and needs a {@code JdbcWriter}.
   */
  public Watermark syncDeletes(Schedule schedule) {
    return new Watermark(
        new Rule(
            rule.source(),
            rule.expressions(),
            rule.start(),
            rule.lookBack(),
            rule.lookBackRows(),
            requireNonNull(schedule)));
  }

  @Override
  public void open(Run run) {
    new Poll(run, rule).run();
  }

  @Override
  public Optional<Contents> contents() {
    return Optional.of(
        rule.start().isEmpty()
            ? new TableContents(List.of(rule.source()))
            : new StartedContents(rule));
  }

  @Override
  public String strategy() {
    return "a watermark";
  }

  @Override
  public Map<String, String> addresses() {
    return Source.addresses(List.of(rule.source()));
  }

  @Override
  public List<String> tables() {
    return List.of(rule.source().name().name());
  }

  @Override
  public Optional<Backlog> backlog(
      String pipeline, Function<String, Optional<Checkpoint>> checkpoints) {
    return checkpoints.apply(Poll.STREAM).flatMap(checkpoint -> Poll.backlog(rule, checkpoint));
  }

  @Override
  public ConnectionUse connectionUse() {
    return rule.source().database().use();
  }
}
