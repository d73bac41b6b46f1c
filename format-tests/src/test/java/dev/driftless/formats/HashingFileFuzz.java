package dev.driftless.formats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.hashing.RowHashes;
import dev.driftless.jdbc.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A hashing file is understood, or refused by its name. */
public final class HashingFileFuzz {
  private static final Path FILE = Fixtures.scratch().resolve("hashing.json");
  private static H2 shop;

  /** A filter runs as it is, so this user can do nothing but read. */
  private static Database reader;

  private HashingFileFuzz() {}

  public static void fuzzerInitialize() {
    shop = H2.shop("hashing");
    shop.execute("CREATE USER reader PASSWORD ''; GRANT SELECT ON SCHEMA public TO reader");
    reader = Database.connect(shop.url, "reader", "");
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    try {
      RowHashes.fromFile(reader, Files.write(FILE, input));
    } catch (IllegalArgumentException refused) {
      assertThat(refused).hasMessageStartingWith("Hashing file " + FILE);
      assertThat(refused.getCause()).isNotInstanceOf(NumberFormatException.class);
    }
  }

  public static void fuzzerTearDown() {
    reader.close();
    shop.close();
  }
}
