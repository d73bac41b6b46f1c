package dev.driftless.core;

import java.io.Serializable;
import java.util.function.Consumer;

/**
 * The most rows and bytes in one page. A row that is larger than {@code bytes} is a page of its
 * own.
 */
public record PageSize(int rows, int bytes) implements Serializable {

  /** 10,000 rows and 4 MiB. */
  public static final PageSize DEFAULT = new PageSize(10_000, 4 << 20);

  public PageSize {
    if (rows < 1) {
      throw new IllegalArgumentException("pageRows must be at least 1, not " + rows);
    }
    if (bytes < 1 || bytes > 256 << 20) {
      throw new IllegalArgumentException("pageBytes must be from 1 to 256 MiB, not " + bytes);
    }
  }

  /** Hands on the rows in pages of this size. */
  public void cut(Rows all, Consumer<Rows> pages) {
    int from = 0;
    for (int i = 1; i < all.count() && (all.count() > rows || all.byteCount() > bytes); i++) {
      if (i - from == rows || all.start(i + 1) - all.start(from) > bytes) {
        pages.accept(all.slice(from, i));
        from = i;
      }
    }
    pages.accept(all.slice(from, all.count()));
  }
}
