package dev.driftless.core;

import java.time.Duration;
import java.util.OptionalLong;

/**
 * How far a run has come, after a page has reached the destination.
 *
 * @param table the table of that page
 * @param rows how many rows have been handed over in this run, committed or not
 * @param expectedRows about how many there will be, where the detector can tell
 */
public record Progress(
    String pipeline,
    String table,
    long rows,
    OptionalLong expectedRows,
    long rejected,
    Duration elapsed) {}
