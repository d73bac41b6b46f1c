package dev.driftless.benchmarks.orders;

import dev.driftless.benchmarks.harness.Servers;
import dev.driftless.testkit.Engine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;

/** The source tables and their files, each made on first use. Workloads only read them. */
public final class Sources {
  private record Key(Engine engine, Flaw flaw) {}

  private record Content(int rows, Flaw flaw) {}

  private final Servers servers;
  private final Path folder;
  private final int rows;
  private final Map<Content, Path> files = new HashMap<>();
  private final Map<Key, Source> tables = new HashMap<>();

  public Sources(Servers servers, Path folder, int rows) {
    this.servers = servers;
    this.folder = folder;
    this.rows = rows;
  }

  public Source table(Engine engine, Flaw flaw) {
    return tables.computeIfAbsent(
        new Key(engine, flaw),
        key -> Source.fill(servers.newDatabase(engine), file(flaw), rows, flaw));
  }

  public Path file(Flaw flaw) {
    return files.computeIfAbsent(new Content(rows, flaw), this::generate);
  }

  /** Good rows, for a workload with a size of its own. */
  public Path file(int count) {
    return files.computeIfAbsent(new Content(count, Flaw.NONE), this::generate);
  }

  private Path generate(Content content) {
    Path file = folder.resolve("orders-" + content.rows() + "-" + content.flaw() + ".tsv");
    try {
      OrdersFile.write(file, content.rows(), content.flaw());
      // The kernel would otherwise write it out during a timed run.
      try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
        channel.force(false);
      }
      return file;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write " + file, e);
    }
  }
}
