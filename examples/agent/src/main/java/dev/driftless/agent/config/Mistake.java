package dev.driftless.agent.config;

/** Something that the user has to correct, in the file or on the command line. */
public final class Mistake extends RuntimeException {
  public Mistake(String message) {
    super(message);
  }
}
