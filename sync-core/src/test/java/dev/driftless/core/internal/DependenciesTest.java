package dev.driftless.core.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class DependenciesTest {
  @Test
  void parentsComeFirstAndACycleSharesALevel() {
    Map<String, Set<String>> parents =
        new TreeMap<>(
            Map.of(
                "rental",
                Set.of("staff"),
                "staff",
                Set.of("store", "staff"),
                "store",
                Set.of("staff", "town"),
                "town",
                Set.of("absent")));

    assertThat(Dependencies.levels(parents))
        .containsExactly(List.of("town"), List.of("staff", "store"), List.of("rental"));
  }
}
