package dev.driftless.core;

import static dev.driftless.core.People.person;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;
import org.slf4j.helpers.NOPMDCAdapter;
import org.slf4j.spi.MDCAdapter;

class LogContextTest extends StartedFixture {
  private static final String KEY = "driftless.pipeline";

  private final MDCAdapter before = MDC.getMDCAdapter();
  private final Map<String, String> seen = new ConcurrentHashMap<>();

  /** Like Logback's and Log4j's, and unlike SLF4J's own, it passes nothing on to a new thread. */
  private static final class PerThread extends NOPMDCAdapter {
    private static final ThreadLocal<Map<String, String>> VALUES =
        ThreadLocal.withInitial(HashMap::new);

    @Override
    public String get(String key) {
      return VALUES.get().get(key);
    }

    @Override
    public void put(String key, String value) {
      VALUES.get().put(key, value);
    }

    @Override
    public void remove(String key) {
      VALUES.get().remove(key);
    }
  }

  @BeforeEach
  void keepAContext() throws ReflectiveOperationException {
    install(new PerThread());
  }

  @AfterEach
  void keepNone() throws ReflectiveOperationException {
    MDC.remove(KEY);
    install(before);
  }

  private static void install(MDCAdapter adapter) throws ReflectiveOperationException {
    Method set = MDC.class.getDeclaredMethod("setMDCAdapter", MDCAdapter.class);
    set.setAccessible(true);
    set.invoke(null, adapter);
  }

  private int note(String part) {
    seen.put(part, String.valueOf(MDC.get(KEY)));
    return 1;
  }

  private PipelineBuilder noting() {
    feed.unit(person(1));
    return from(run -> {
          note("detector");
          feed.open(run);
        })
        .when(() -> note("probe"))
        .toRows(row -> note("destination"))
        .state(target.store);
  }

  private void assertEachPartHadTheName() {
    assertThat(seen).isEqualTo(Map.of("probe", "test", "detector", "test", "destination", "test"));
  }

  @Test
  void eachThreadOfARunHasTheNameAndTheCallerKeepsNone() {
    run(noting());

    assertEachPartHadTheName();
    assertThat(MDC.get(KEY)).isNull();
  }

  @Test
  void soHasEachThreadOfAStartedPipeline() {
    start(noting());
    until(() -> seen.size() == 3);

    assertEachPartHadTheName();
  }

  @Test
  void aPipelineThatRunsAnotherGetsItsOwnNameBack() {
    MDC.put(KEY, "outer");
    run(noting());

    assertEachPartHadTheName();
    assertThat(MDC.get(KEY)).isEqualTo("outer");
  }
}
