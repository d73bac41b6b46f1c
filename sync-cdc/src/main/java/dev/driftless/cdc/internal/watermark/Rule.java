package dev.driftless.cdc.internal.watermark;

import dev.driftless.core.Schedule;
import dev.driftless.jdbc.internal.read.Source;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A watermark's settings.
 *
 * @param expressions the SQL of each value that it follows
 * @param start the least value of each, or none
 * @param deletes when to reconcile keys, or null
 */
public record Rule(
    Source source,
    List<String> expressions,
    List<Object> start,
    Duration lookBack,
    int lookBackRows,
    @Nullable Schedule deletes) {}
