package dev.driftless.benchmarks.harness;

import dev.driftless.testkit.TestDatabase;

/** The databases that a contestant reads and writes. */
public record Route(TestDatabase source, TestDatabase target) {}
