package dev.driftless.benchmarks.orders;

import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;

/**
 * Generates the rows, about 180 bytes each, as tab-separated UTF-8 that both {@code COPY} and
 * {@code LOAD DATA} read. They are the same every time, and a flaw changes only its bad rows.
 */
final class OrdersFile {
  private static final String NULL = "\\N";
  private static final LocalDateTime START = LocalDateTime.of(2024, 1, 1, 0, 0);
  private static final long YEAR_MICROS = 365L * 24 * 3600 * 1_000_000;
  private static final DateTimeFormatter TIMESTAMP =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);
  private static final List<String> STATUSES =
      List.of("new", "confirmed", "packed", "shipped", "delivered", "returned");
  private static final List<String> WORDS =
      List.of(
          "please",
          "deliver",
          "before",
          "noon",
          "leave",
          "with",
          "neighbour",
          "fragile",
          "gift",
          "invoice",
          "second",
          "floor",
          "ring",
          "twice",
          "café",
          "Müller",
          "São",
          "Łódź");

  private final Random random = new Random(1);

  private OrdersFile() {}

  static void write(Path file, int rows, Flaw flaw) throws IOException {
    Map<Long, Integer> bad = scatter(rows, flaw.badRows());
    OrdersFile orders = new OrdersFile();
    try (Writer out = Files.newBufferedWriter(file)) {
      for (long id = 1; id <= rows; id++) {
        Integer ordinal = bad.get(id);
        out.write(ordinal == null ? orders.row(id, Flaw.NONE, 0) : orders.row(id, flaw, ordinal));
      }
    }
  }

  /** Numbers one random key from each equal stretch, so that none lines up with a page size. */
  private static Map<Long, Integer> scatter(int rows, int count) {
    Random random = new Random(2);
    Map<Long, Integer> keys = new HashMap<>();
    for (int i = 0; i < count; i++) {
      keys.put(1 + (long) i * rows / count + random.nextInt(rows / count), i);
    }
    return keys;
  }

  private String row(long id, Flaw flaw, int ordinal) {
    int customer = 1 + random.nextInt(200_000);
    int quantity = 1 + random.nextInt(50);
    String status = pick(STATUSES);
    String email = "buyer" + customer + "@example.com";
    if (flaw == Flaw.CHECK) {
      quantity = -quantity;
    } else if (flaw == Flaw.METADATA && ordinal % 2 == 0) {
      email = "x".repeat(Flaw.NARROW_EMAIL) + email;
    } else if (flaw == Flaw.METADATA) {
      status = NULL;
    }
    LocalDateTime created = START.plus(random.nextLong(YEAR_MICROS), ChronoUnit.MICROS);
    LocalDateTime updated = created.plus(random.nextLong(YEAR_MICROS / 12), ChronoUnit.MICROS);
    return new StringJoiner("\t", "", "\n")
        .add(Long.toString(id))
        .add(Integer.toString(customer))
        .add(Integer.toString(quantity))
        .add(status)
        .add(email)
        .add(sometimesNull(note()))
        .add(BigDecimal.valueOf(random.nextInt(10_000_000), 2).toPlainString())
        .add(sometimesNull(Double.toString(random.nextDouble(1, Checksum.WEIGHT_LIMIT))))
        .add(random.nextBoolean() ? "1" : "0")
        .add(sometimesNull(created.toLocalDate().plusDays(30).toString()))
        .add(TIMESTAMP.format(created))
        .add(sometimesNull(TIMESTAMP.format(updated)))
        .toString();
  }

  private String note() {
    StringJoiner note = new StringJoiner(" ");
    for (int words = random.nextInt(3, 12); words > 0; words--) {
      note.add(pick(WORDS));
    }
    return note.toString();
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private String sometimesNull(String value) {
    return random.nextInt(10) == 0 ? NULL : value;
  }
}
