package dev.driftless.agent.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LookTest {
  @Test
  void aSlowQuestionIsAskedOnceHoweverManyLook() {
    List<Runnable> waiting = new ArrayList<>();
    Look<String> look = new Look<>(() -> "answer");

    assertThat(look.ask(waiting::add)).isSameAs(look.ask(waiting::add)).isNotDone();
    assertThat(look.lastOr("unknown")).isEqualTo("unknown");
    assertThat(waiting).hasSize(1);

    waiting.get(0).run();
    assertThat(look.lastOr("unknown")).isEqualTo("answer");
  }
}
