package dev.driftless.replication;

import dev.driftless.transport.wire.WireReader;

/**
 * An entry's place in the log, and the entry without its rows.
 *
 * @param previous the id before it, by which a reader knows that it has missed nothing
 * @param source {@link #HERE}, {@link #PARENT} or a child's name
 * @param to {@link #ALL} but the source, {@link #PARENT} or a child's name
 */
record Logged(long previous, String source, String to, Entry entry) {
  static final String HERE = ".";
  static final String PARENT = "..";
  static final String ALL = "*";

  long id() {
    return entry.cursor().id();
  }

  boolean isFor(String neighbor) {
    return entry.count() > 0
        && (to.equals(neighbor) || (to.equals(ALL) && !source.equals(neighbor)));
  }

  /**
   * Whether it tells of writes, and does not just repeat rows for one child or report a cascade.
   */
  boolean isNews() {
    return entry.count() > 0
        && entry.base() != Entry.CASCADED
        && (to.equals(ALL) || to.equals(PARENT));
  }

  byte[] encode() {
    return entry
        .write(Encoding.begin().putLong(previous).putString(source).putString(to))
        .finishUncompressed();
  }

  static Logged decode(byte[] value) {
    WireReader in = Encoding.open(value);
    return new Logged(in.nextLong(), in.nextString(), in.nextString(), Entry.read(in, 0));
  }
}
