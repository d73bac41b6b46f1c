package dev.driftless.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.hashing.Synchronize;
import java.util.Map;

/** A statement is understood, or refused with its line and column. */
public final class StatementFuzz {
  private static H2 shop;

  private StatementFuzz() {}

  public static void fuzzerInitialize() {
    shop = H2.shop("statement");
  }

  public static void fuzzerTestOneInput(byte[] input) {
    try {
      Synchronize.statement(new String(input, UTF_8), shop.database, Map.of("erp", shop.database));
    } catch (IllegalArgumentException refused) {
      assertThat(refused.getMessage()).matches("Line \\d+, column \\d+: (?s).+");
    }
  }

  public static void fuzzerTearDown() {
    shop.close();
  }
}
