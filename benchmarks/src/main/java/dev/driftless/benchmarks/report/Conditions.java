package dev.driftless.benchmarks.report;

import com.sun.management.OperatingSystemMXBean;
import dev.driftless.benchmarks.child.Rehearsal;
import dev.driftless.benchmarks.harness.ColdJvm;
import dev.driftless.benchmarks.harness.Contestant;
import dev.driftless.benchmarks.harness.Program;
import dev.driftless.benchmarks.harness.Servers;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The report's last section: the method, hardware and versions that its figures hold for. */
public final class Conditions {
  private final int rows;
  private final int runs;
  private final Set<Program> programs = new LinkedHashSet<>();

  public Conditions(int rows, int runs) {
    this.rows = rows;
    this.runs = runs;
  }

  public void addPrograms(List<Contestant> contestants) {
    contestants.forEach(c -> c.program().filter(Program::installed).ifPresent(programs::add));
  }

  public String describe(Servers servers) throws IOException {
    List<String> lines = new ArrayList<>();
    lines.add(
        String.format(
            Locale.ROOT,
            "%,d rows unless a title says otherwise; medians of %d interleaved runs, with delivered"
                + " rows checked by checksum. Goals go by Seconds: for a JVM, from before its first"
                + " connection until all is closed (Debezium: until its last commit; P11: from when the nodes are up); for a"
                + " subscription, from enabling it until it has caught up; for other programs, the"
                + " whole process. Client CPU covers the whole process.",
            rows,
            runs));
    if (Boolean.getBoolean(Rehearsal.PROPERTY)) {
      lines.add(
          "In P1 to P4, each JVM did its load once untimed. Client CPU is that of the timed load, which connects anew.");
    }
    lines.add(machine());
    lines.addAll(servers.describe());
    for (Program program : programs) {
      lines.add(program.version());
    }
    return "### Conditions\n\n- " + String.join("\n- ", lines);
  }

  private static String machine() throws IOException {
    var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    return "%s cores (%s), %s GiB, %s %s; %s %s, started cold with `%s` (Debezium: 2 GB of heap)"
        .formatted(
            system.getAvailableProcessors(),
            processor(system.getArch()),
            Math.round(system.getTotalMemorySize() / (double) (1 << 30)),
            system.getName(),
            system.getVersion(),
            System.getProperty("java.vm.name"),
            Runtime.version(),
            String.join(" ", ColdJvm.flags()));
  }

  private static String processor(String architecture) throws IOException {
    Path linux = Path.of("/proc/cpuinfo");
    if (!Files.isReadable(linux)) {
      return architecture;
    }
    return Files.readAllLines(linux).stream()
        .filter(line -> line.startsWith("model name"))
        .map(line -> line.substring(line.indexOf(':') + 1).strip())
        .findFirst()
        .orElse(architecture);
  }
}
