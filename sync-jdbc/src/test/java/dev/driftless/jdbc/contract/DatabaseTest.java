package dev.driftless.jdbc.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.Timeouts;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.time.Duration;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatabaseTest {
  static void assertNoSecret(Throwable failure) {
    for (Throwable e = failure; e != null; e = e.getCause()) {
      assertThat(e.toString()).doesNotContain("s3cret");
    }
  }

  @Test
  void aUrlWithoutADriverIsRefusedByName() {
    assertThatThrownBy(() -> Database.connect("jdbc:db2:shop;password=s3cret"))
        .hasMessageContainingAll("db2", "PostgreSQL")
        .satisfies(DatabaseTest::assertNoSecret);
  }

  @Test
  void aPoolOfAnUnsupportedDatabaseIsRefusedByName() {
    DataSource pool =
        answering(
            DataSource.class,
            answering(Connection.class, answering(DatabaseMetaData.class, "Firebird")));
    assertThatThrownBy(() -> Database.of(pool)).hasMessageContaining("Firebird is not supported");
  }

  private static <T> T answering(Class<T> type, Object answer) {
    return type.cast(
        Proxy.newProxyInstance(
            DatabaseTest.class.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> answer));
  }

  @ParameterizedTest
  @ValueSource(strings = {"jdbc:sqlite::memory:", "jdbc:h2:mem:"})
  void aDatabaseThatIsPrivateToOneConnectionIsRefused(String url) {
    assertThatThrownBy(() -> Database.connect(url))
        .hasMessageContaining("private to one connection");
  }

  @Timeout(120)
  @ParameterizedTest
  @ValueSource(strings = {"postgresql", "mariadb", "mysql"})
  void aServerThatNeverAnswersEndsTheLogin(String kind) throws IOException {
    Duration second = Duration.ofSeconds(1);
    try (ServerSocket silent =
        new ServerSocket(0, 9, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
      String url =
          "jdbc:%s://127.0.0.1:%s/shop?password=s3cret".formatted(kind, silent.getLocalPort());
      assertThatThrownBy(
              () -> Database.connect(url, "me", null, new Timeouts(second, second, second)))
          .hasMessageContaining("Cannot connect")
          .satisfies(DatabaseTest::assertNoSecret);
    }
  }

  @Test
  void aUrlThatItsDriverDoesNotTakeNamesTheDependency() {
    assertThatThrownBy(() -> Database.connect("jdbc:sqlserver;password=s3cret"))
        .hasMessageContaining("com.microsoft.sqlserver:mssql-jdbc")
        .satisfies(DatabaseTest::assertNoSecret);
  }

  @Test
  void aUrlFromASettingThatIsMissingIsRefusedAsNull() {
    assertThatThrownBy(() -> Database.connect(null)).hasMessage("The database's URL is null");
  }

  @Test
  void aUrlFromAFileOpensTheSameDatabaseWithItsLineEnd(@TempDir Path folder) {
    Path file = folder.resolve("shop.db");
    try (Database shop = Database.connect(" jdbc:sqlite:" + file + "\r\n")) {
      assertThatThrownBy(() -> shop.table("orders")).hasMessageEndingWith("There are none at all");
    }
    assertThat(folder.toFile().list()).containsExactly("shop.db");
  }
}
