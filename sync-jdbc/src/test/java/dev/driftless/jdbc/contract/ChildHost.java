package dev.driftless.jdbc.contract;

import dev.driftless.core.Pipeline;
import dev.driftless.core.PipelineBuilder;
import dev.driftless.core.TableSchema;
import dev.driftless.core.value.Kind;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.FullLoad;
import dev.driftless.jdbc.JdbcWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A host in a JVM of its own, with a heap of 256 MB. It copies one table within a database. */
final class ChildHost {
  static final int HUGE = 20 << 20;

  private ChildHost() {}

  static Process start(Site site, String urlOptions, String job) throws IOException {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx256m",
            "-XX:+UseSerialGC",
            "-cp",
            System.getProperty("java.class.path"),
            ChildHost.class.getName(),
            job,
            site.url() + urlOptions,
            site.plain.user(),
            site.plain.password(),
            site.name("#"))
        .redirectErrorStream(true)
        .start();
  }

  static PipelineBuilder copy(Database database, String prefix, JdbcWriter writer) {
    return Pipeline.named(prefix)
        .from(FullLoad.of(database.table(prefix + "a")))
        .to(writer)
        .table(prefix + "a", t -> t.renameTo(prefix + "b"));
  }

  public static void main(String[] arguments) {
    String prefix = arguments[4];
    try (Database database = Database.connect(arguments[1], arguments[2], arguments[3])) {
      JdbcWriter writer = JdbcWriter.into(database);
      if (arguments[0].equals("large")) {
        // A server may refuse a statement of this size, so plain SQL cannot make the row.
        writer.write(
            List.of(
                TableSchema.named(prefix + "a")
                    .column("id", Kind.INT32)
                    .column("huge", Kind.TEXT)
                    .row(-1, "x".repeat(HUGE))));
        Contract.run(copy(database, prefix, writer));
      } else {
        Contract.run(
            copy(database, prefix, writer.insert().pageRows(2))
                .lease(Duration.ofSeconds(1))
                .onProgress(
                    progress -> {
                      if (progress.rows() > 50) {
                        hang();
                      }
                    }));
      }
    }
  }

  private static void hang() {
    System.out.println("halfway");
    new CompletableFuture<Void>().join();
  }
}
