package dev.driftless.agent;

import dev.driftless.agent.host.Host;

/** What a command does. */
interface Action {
  void perform(Agent agent, Host host, Answer answer);

  /** Whether an agent that is running the file does it, if there is one. */
  default boolean prefersRunningAgent() {
    return false;
  }
}
