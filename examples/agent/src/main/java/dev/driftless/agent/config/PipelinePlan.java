package dev.driftless.agent.config;

import dev.driftless.core.Pipeline;
import dev.driftless.core.Probe;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * One pipeline of the library. A pipeline of the file is one for each of its detectors.
 *
 * @param group the name of the file's pipeline
 * @param tables as the file lists them
 * @param unscheduled why it can only be run once, if that is so
 * @param pipeline connects to the databases, and builds it
 */
public record PipelinePlan(
    String name,
    String group,
    String strategy,
    String from,
    String to,
    List<String> tables,
    Optional<Mistake> unscheduled,
    Optional<Supplier<Probe>> probe,
    Supplier<Pipeline> pipeline) {}
