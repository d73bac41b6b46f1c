package dev.driftless.cdc.queue;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import javax.sql.DataSource;

/** A pool whose commits of a write to the register fail while a condition holds. */
final class FailingCommits {
  private FailingCommits() {}

  static DataSource of(DataSource pool, BooleanSupplier failing) {
    return (DataSource)
        Proxy.newProxyInstance(
            FailingCommits.class.getClassLoader(),
            new Class<?>[] {DataSource.class},
            (proxy, method, arguments) -> {
              Object result = call(pool, method, arguments);
              return result instanceof Connection real ? connection(real, failing) : result;
            });
  }

  private static Object connection(Connection real, BooleanSupplier failing) {
    AtomicBoolean wrote = new AtomicBoolean();
    return Proxy.newProxyInstance(
        FailingCommits.class.getClassLoader(),
        new Class<?>[] {Connection.class},
        (proxy, method, arguments) -> {
          if (method.getName().equals("prepareStatement")
              && arguments[0].toString().startsWith("UPDATE")) {
            wrote.set(true);
          } else if (method.getName().equals("commit") && wrote.get() && failing.getAsBoolean()) {
            throw new SQLException("The connection is lost", "08006");
          }
          return call(real, method, arguments);
        });
  }

  private static Object call(Object on, Method method, Object[] arguments) throws Throwable {
    try {
      return method.invoke(on, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }
}
