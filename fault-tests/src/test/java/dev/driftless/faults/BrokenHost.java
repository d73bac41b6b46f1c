package dev.driftless.faults;

import dev.driftless.core.ChangeBatch;
import dev.driftless.core.ChangeDetector;
import dev.driftless.core.ChangeStream;
import dev.driftless.core.Receipt;
import dev.driftless.core.Run;
import dev.driftless.core.Transport;
import dev.driftless.jdbc.Table;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.concurrent.Callable;

/** A host whose acknowledgements are wrong, in both directions, for the harness to catch. */
final class BrokenHost extends Host {
  public static void main(String[] arguments) throws Exception {
    new BrokenHost().run();
  }

  /** Acknowledges a batch that has failed to arrive. */
  @Override
  Transport http() {
    return around(
        Transport.class,
        super.http(),
        "send",
        (arguments, send) -> {
          try {
            return send.call();
          } catch (RuntimeException e) {
            // Without its markers, an inspection would wait for minutes to report a standstill.
            if (((ChangeBatch) arguments[0])
                .rows().stream().anyMatch(row -> row.getLong("id") < 0)) {
              throw e;
            }
            return Receipt.accepted();
          }
        });
  }

  /** Never tells the source of a pipeline into a database what has been delivered. */
  @Override
  ChangeDetector detector(Scenario scenario, Table table) {
    ChangeDetector detector = super.detector(scenario, table);
    return scenario.route() != Scenario.Route.DATABASE
        ? detector
        : around(
            ChangeDetector.class,
            detector,
            "open",
            (arguments, open) -> {
              arguments[0] = withoutAcknowledging((Run) arguments[0]);
              return open.call();
            });
  }

  private static Run withoutAcknowledging(Run run) {
    return around(
        Run.class,
        run,
        "deliver",
        (arguments, deliver) -> {
          ChangeStream stream = (ChangeStream) arguments[0];
          arguments[0] = around(ChangeStream.class, stream, "acknowledge", (any, never) -> null);
          return deliver.call();
        });
  }

  private interface Advice {
    Object run(Object[] arguments, Callable<Object> original) throws Exception;
  }

  /** The same object, but for its methods of one name. */
  private static <T> T around(Class<T> type, T object, String name, Advice advice) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              Callable<Object> original =
                  () -> {
                    try {
                      return method.invoke(object, arguments);
                    } catch (InvocationTargetException e) {
                      throw (Exception) e.getCause();
                    }
                  };
              return method.getName().equals(name)
                  ? advice.run(arguments, original)
                  : original.call();
            }));
  }
}
