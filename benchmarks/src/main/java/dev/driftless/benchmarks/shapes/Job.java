package dev.driftless.benchmarks.shapes;

import static dev.driftless.benchmarks.shapes.Type.ARRAY;
import static dev.driftless.benchmarks.shapes.Type.CODE;
import static dev.driftless.benchmarks.shapes.Type.DECIMAL;
import static dev.driftless.benchmarks.shapes.Type.DIGIT;
import static dev.driftless.benchmarks.shapes.Type.DOUBLE;
import static dev.driftless.benchmarks.shapes.Type.INTEGER;
import static dev.driftless.benchmarks.shapes.Type.JSON;
import static dev.driftless.benchmarks.shapes.Type.MEGABYTE;
import static dev.driftless.benchmarks.shapes.Type.RANDOM_UUID;
import static dev.driftless.benchmarks.shapes.Type.SERIAL;
import static dev.driftless.benchmarks.shapes.Type.SKEWED;
import static dev.driftless.benchmarks.shapes.Type.TEXT;
import static dev.driftless.benchmarks.shapes.Type.TIMESTAMP;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** One line of the report: a shape, the interface that carries it, and what makes it harder. */
record Job(Way way, Shape shape, Twist twist) {
  /** What is special about the target, the changes or the link. */
  enum Twist {
    NONE("", 0),
    INDEXES("target with four indexes", 0),
    FEW_BAD("1% bad", 100),
    HALF_BAD("50% bad", 2),
    FEW_CHANGED("1% changed", 100),
    HALF_CHANGED("50% changed", 2),
    HOT_ROW("one row written 5,000 times", 0),
    LATENCY("20 ms to each database", 0),
    LATENCY_CHANGED("50% changed, 20 ms to each database", 2);

    final String label;

    /** Of so many rows, one is bad or changed. */
    final int every;

    Twist(String label, int every) {
      this.label = label;
      this.every = every;
    }

    boolean hasBadRows() {
      return this == FEW_BAD || this == HALF_BAD;
    }

    /** Whether the target is full, and the source changes before each run. */
    boolean changes() {
      return this == HOT_ROW || (every > 0 && !hasBadRows());
    }

    boolean isRemote() {
      return this == LATENCY || this == LATENCY_CHANGED;
    }
  }

  String title() {
    return way.label + ", " + shape.name() + (twist == Twist.NONE ? "" : ", " + twist.label);
  }

  /** Every job, with so many rows in a table of ordinary width. */
  static List<Job> all(int rows) {
    List<Type> mixed = List.of(INTEGER, TEXT, DECIMAL, DOUBLE, TIMESTAMP);
    List<Type> serial = List.of(SERIAL);
    List<Type> many =
        Collections.nCopies(20, mixed).stream().flatMap(List::stream).limit(97).toList();
    Shape plain = new Shape("8 columns", 1, rows, serial, mixed);
    Shape ten = new Shape("10 rows", 1, 10, serial, mixed);
    Shape small = new Shape("10,000 rows", 1, 10_000, serial, mixed);
    Shape wide = new Shape("100 columns", 1, rows / 10, serial, many);
    Shape uuids = new Shape("UUID key", 1, rows, List.of(RANDOM_UUID), mixed);
    Shape texts = new Shape("text key", 1, rows, List.of(CODE), mixed);
    Shape pairs = new Shape("composite key", 1, rows, List.of(DIGIT, CODE), mixed);
    Shape lobs = new Shape("1 MB values", 1, Math.max(2, rows / 2000), serial, List.of(MEGABYTE));
    Shape tables = new Shape("300 tables of 100 rows", 300, 100, serial, mixed);
    List<Job> jobs = new ArrayList<>();
    Stream.of(
            plain,
            ten,
            small,
            new Shape("3 columns", 1, rows, serial, List.of()),
            wide,
            uuids,
            texts,
            pairs,
            new Shape("skewed key", 1, rows, List.of(SKEWED), mixed),
            lobs,
            new Shape("JSON and arrays", 1, rows, serial, List.of(JSON, ARRAY)),
            tables)
        .forEach(shape -> jobs.add(new Job(Way.LOAD, shape, Twist.NONE)));
    Stream.of(Twist.INDEXES, Twist.FEW_CHANGED, Twist.FEW_BAD, Twist.LATENCY)
        .forEach(twist -> jobs.add(new Job(Way.LOAD, plain, twist)));
    jobs.add(new Job(Way.LOAD, small, Twist.HALF_BAD));
    jobs.add(new Job(Way.LOAD, ten, Twist.LATENCY));
    for (Way way : List.of(Way.WRITER, Way.HTTP, Way.SPOOL)) {
      Stream.of(plain, ten, lobs).forEach(shape -> jobs.add(new Job(way, shape, Twist.NONE)));
    }
    for (Way way : List.of(Way.QUEUE, Way.WATERMARK, Way.HASHES, Way.STATEMENT)) {
      jobs.add(new Job(way, plain, Twist.FEW_CHANGED));
      Stream.of(plain, pairs, ten)
          .forEach(shape -> jobs.add(new Job(way, shape, Twist.HALF_CHANGED)));
      jobs.add(new Job(way, ten, Twist.LATENCY_CHANGED));
    }
    jobs.add(new Job(Way.QUEUE, small, Twist.HOT_ROW));
    jobs.add(new Job(Way.QUEUE, tables, Twist.FEW_CHANGED));
    return jobs;
  }
}
