package dev.driftless.faults;

enum Side {
  SOURCE,
  TARGET
}
