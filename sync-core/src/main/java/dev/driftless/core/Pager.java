package dev.driftless.core;

import java.util.function.Consumer;

/** Gathers rows of one table and hands them on a page at a time. For one thread. */
public final class Pager {
  private final PageSize size;
  private final Consumer<Rows> pages;
  private Rows.Builder page;

  public Pager(TableSchema schema, PageSize size, Consumer<Rows> pages) {
    this.size = size;
    this.pages = pages;
    this.page = new Rows.Builder(schema, 4096);
  }

  /** The page that takes the next row. Call {@link #rowAdded()} after each. */
  public Rows.Builder page() {
    return page;
  }

  /** Hands the page on if another row of its average size would not fit. */
  public void rowAdded() {
    long bytes = page.bytes().size();
    if (page.count() >= size.rows()
        || bytes * (page.count() + 1) > (long) size.bytes() * page.count()) {
      // The next page is likely to be as large, so it need not grow by steps.
      handOn((int) Math.min(size.bytes(), bytes + bytes / 16));
    }
  }

  /** Hands on the rows that are left, if any. */
  public void flush() {
    if (page.count() > 0) {
      handOn(4096);
    }
  }

  private void handOn(int nextCapacity) {
    size.cut(page.build(), pages);
    page = new Rows.Builder(page.schema(), nextCapacity);
  }
}
