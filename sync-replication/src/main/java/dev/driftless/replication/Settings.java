package dev.driftless.replication;

import dev.driftless.core.Row;
import dev.driftless.jdbc.Database;
import dev.driftless.transport.channel.ChannelOptions;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the host has said about a node.
 *
 * @param rule null to follow the root
 * @param filters by table, as the host spelled it
 */
record Settings(
    Database db,
    String name,
    boolean root,
    boolean blind,
    boolean createMissing,
    @Nullable ConflictRule rule,
    Map<String, BiPredicate<NodeInfo, Row>> filters,
    Function<String, @Nullable String> macros,
    ChannelOptions channel,
    Secrets secrets,
    long skew) {}
