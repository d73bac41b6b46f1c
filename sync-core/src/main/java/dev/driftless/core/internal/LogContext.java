package dev.driftless.core.internal;

import java.util.function.Supplier;
import org.slf4j.MDC;

/** Keeps a pipeline's name in SLF4J's MDC while a thread works for it. It touches no other key. */
public final class LogContext {
  private static final String KEY = "driftless.pipeline";

  private LogContext() {}

  /** Does work under a pipeline's name, and then puts back what the thread had. */
  public static <T> T call(String pipeline, Supplier<T> work) {
    String before = MDC.get(KEY);
    MDC.put(KEY, pipeline);
    try {
      return work.get();
    } finally {
      if (before == null) {
        MDC.remove(KEY);
      } else {
        MDC.put(KEY, before);
      }
    }
  }

  /** Work that has a pipeline's name, on whichever thread runs it. */
  public static Runnable of(String pipeline, Runnable work) {
    return () ->
        call(
            pipeline,
            () -> {
              work.run();
              return true;
            });
  }

  /** Work for another thread, under the name that the caller's has now. */
  public static Runnable inherited(Runnable work) {
    String pipeline = MDC.get(KEY);
    return pipeline == null ? work : of(pipeline, work);
  }
}
