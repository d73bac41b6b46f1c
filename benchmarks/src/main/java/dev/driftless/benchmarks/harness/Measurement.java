package dev.driftless.benchmarks.harness;

/**
 * One run, in seconds.
 *
 * @param work from just before the first connection until all is committed and closed. For a
 *     program that does not time itself, the same as {@code process}.
 * @param process from the start of the process to its end
 * @param cpu user and system time of the process and its children, without the servers
 * @param rejected the rows that the contestant says it rejected
 */
public record Measurement(double work, double process, double cpu, long rejected) {}
