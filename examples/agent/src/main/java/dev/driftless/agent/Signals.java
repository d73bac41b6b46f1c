package dev.driftless.agent;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Handles SIGTERM and SIGINT. A shutdown hook would race with those that close H2 and the log, and
 * could not choose the exit code. The JDK's class is called by reflection, as naming it is a
 * compiler warning that cannot be suppressed.
 */
final class Signals {
  private Signals() {}

  /** The first signal calls {@code stop}, and a second ends the process at once. */
  static void onStop(Runnable stop) {
    AtomicBoolean stopping = new AtomicBoolean();
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          if (stopping.getAndSet(true)) {
            System.exit(Exit.FAILED.code);
          }
          stop.run();
          return null;
        };
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> type = Class.forName("sun.misc.SignalHandler");
      Object proxy =
          Proxy.newProxyInstance(Signals.class.getClassLoader(), new Class<?>[] {type}, handler);
      for (String name : List.of("TERM", "INT")) {
        signal
            .getMethod("handle", signal, type)
            .invoke(null, signal.getConstructor(String.class).newInstance(name), proxy);
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("The agent needs the module jdk.unsupported, and no -Xrs", e);
    }
  }
}
