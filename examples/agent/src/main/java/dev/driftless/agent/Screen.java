package dev.driftless.agent;

import java.io.PrintWriter;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Standard output and standard error, above some lines that are redrawn on a terminal. Thread-safe.
 */
final class Screen {
  /** A key or a name must not move the cursor or forge a line. */
  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

  private static final String ERASE_LINE_ABOVE = "\r\u001b[A\u001b[J";
  private static final String NO_WRAP = "\u001b[?7l";
  private static final String WRAP = "\u001b[?7h";

  final PrintWriter out;
  final PrintWriter err;
  final boolean isTerminal;
  private List<String> footer = List.of();

  Screen(PrintWriter out, PrintWriter err, boolean isTerminal) {
    this.out = out;
    this.err = err;
    this.isTerminal = isTerminal;
  }

  synchronized void print(String line) {
    redraw(() -> out.println(plain(line)), footer);
  }

  synchronized void warn(String line) {
    redraw(() -> err.println(plain(line)), footer);
  }

  synchronized void showFooter(List<String> lines) {
    redraw(() -> {}, lines);
  }

  private void redraw(Runnable between, List<String> lines) {
    out.append(ERASE_LINE_ABOVE.repeat(footer.size())).flush();
    between.run();
    err.flush();
    footer = lines;
    lines.forEach(line -> out.println(NO_WRAP + plain(line) + WRAP));
    out.flush();
  }

  private static String plain(String line) {
    return CONTROL.matcher(line).replaceAll(" ");
  }
}
