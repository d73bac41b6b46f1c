package dev.driftless.jdbc.contract;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/** A pool whose connections let a test step in. */
final class Intercepted {
  /** Hears of a call before it is made. */
  interface Hook {
    void before(Connection real, String method) throws SQLException;
  }

  private Intercepted() {}

  static DataSource pool(DataSource pool, Hook hook) {
    return (DataSource)
        Proxy.newProxyInstance(
            Intercepted.class.getClassLoader(),
            new Class<?>[] {DataSource.class},
            (proxy, method, arguments) -> {
              Object result = call(pool, method, arguments);
              return result instanceof Connection real ? connection(real, hook) : result;
            });
  }

  private static Object connection(Connection real, Hook hook) {
    return Proxy.newProxyInstance(
        Intercepted.class.getClassLoader(),
        new Class<?>[] {Connection.class},
        (proxy, method, arguments) -> {
          hook.before(real, method.getName());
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
