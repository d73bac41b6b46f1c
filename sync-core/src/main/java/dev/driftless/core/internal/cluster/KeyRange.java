package dev.driftless.core.internal.cluster;

import dev.driftless.core.Row;
import dev.driftless.core.Rows;
import dev.driftless.core.internal.StoredRows;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The keys after one bound and up to the next, as a plain value. Immutable. */
public final class KeyRange implements Serializable {
  public static final KeyRange ALL = new KeyRange(null, null);

  private final byte @Nullable [] after;
  private final byte @Nullable [] upTo;

  private KeyRange(byte @Nullable [] after, byte @Nullable [] upTo) {
    this.after = after;
    this.upTo = upTo;
  }

  /** The ranges that ascending bounds cut all keys into. */
  public static List<KeyRange> between(Rows bounds) {
    List<KeyRange> ranges = new ArrayList<>();
    byte[] after = null;
    for (int i = 0; i <= bounds.count(); i++) {
      byte[] upTo = i == bounds.count() ? null : StoredRows.encode(bounds.slice(i, i + 1));
      ranges.add(new KeyRange(after, upTo));
      after = upTo;
    }
    return ranges;
  }

  /** Null from the start of the table. */
  public @Nullable Row after() {
    return after == null ? null : StoredRows.decode(after).get(0);
  }

  /** Null to the end of the table. */
  public @Nullable Row upTo() {
    return upTo == null ? null : StoredRows.decode(upTo).get(0);
  }
}
