package dev.driftless.core;

import static dev.driftless.core.People.PEOPLE;
import static dev.driftless.core.People.ids;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class PagingTest {
  private static List<Row> rows(List<Integer> lengths) {
    return IntStream.range(0, lengths.size())
        .mapToObj(i -> PEOPLE.row(i, "x".repeat(lengths.get(i))))
        .toList();
  }

  private static void assertPages(List<Rows> pages, int count, PageSize size) {
    assertThat(pages.stream().flatMap(page -> ids(page).stream()))
        .containsExactlyElementsOf(IntStream.range(0, count).boxed().toList());
    assertThat(pages)
        .allMatch(
            page ->
                page.count() == 1
                    || (page.count() > 1
                        && page.count() <= size.rows()
                        && page.byteCount() <= size.bytes()));
  }

  @Property(seed = "1")
  void aPagerKeepsEveryRowInOrderWithinBothLimits(
      @ForAll @Size(max = 40) List<@IntRange(max = 200) Integer> lengths,
      @ForAll @IntRange(min = 1, max = 9) int maxRows,
      @ForAll @IntRange(min = 1, max = 600) int maxBytes) {
    PageSize size = new PageSize(maxRows, maxBytes);
    List<Rows> pages = new ArrayList<>();
    Pager pager = new Pager(PEOPLE, size, pages::add);
    for (Row row : rows(lengths)) {
      pager.page().add(row);
      pager.rowAdded();
    }
    pager.flush();

    assertPages(pages, lengths.size(), size);
  }

  @Property(seed = "2")
  void cuttingMakesPagesThatAreAsFullAsTheLimitsAllow(
      @ForAll @Size(min = 1, max = 40) List<@IntRange(max = 200) Integer> lengths,
      @ForAll @IntRange(min = 1, max = 9) int maxRows,
      @ForAll @IntRange(min = 1, max = 600) int maxBytes) {
    PageSize size = new PageSize(maxRows, maxBytes);
    List<Rows> pages = new ArrayList<>();
    size.cut(Rows.of(PEOPLE, rows(lengths)), pages::add);

    assertPages(pages, lengths.size(), size);
    for (int i = 1; i < pages.size(); i++) {
      Rows before = pages.get(i - 1);
      assertThat(before.count() == maxRows || before.byteCount() + pages.get(i).size(0) > maxBytes)
          .isTrue();
    }
  }
}
