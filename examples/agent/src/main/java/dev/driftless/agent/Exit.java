package dev.driftless.agent;

/** How a command ended, from the best to the worst. */
enum Exit {
  OK(0),
  /** There are differences, rejected rows or a failing pipeline. */
  ATTENTION(3),
  /** A pipeline was paused, disabled, stopped or running in another host. */
  NOT_RUN(4),
  FAILED(1),
  /** In the file or on the command line. */
  MISTAKE(2);

  final int code;

  Exit(int code) {
    this.code = code;
  }

  static Exit attentionIf(boolean needed) {
    return needed ? ATTENTION : OK;
  }
}
