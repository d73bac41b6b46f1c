package dev.driftless.agent;

import dev.driftless.agent.config.Secrets;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;

/**
 * What a command has of its process.
 *
 * @param temporary the folder through which agents find each other
 * @param onStop takes what is to happen when the process is asked to stop
 */
record Surroundings(
    Map<String, String> environment,
    Path temporary,
    Screen screen,
    Secrets secrets,
    Consumer<Runnable> onStop) {}
