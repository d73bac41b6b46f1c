package dev.driftless.core;

import java.util.List;
import java.util.Set;

/**
 * What a destination knows about a table that is coming.
 *
 * @param parents the coming tables that it refers to there, which may include itself
 * @param oneUnit whether a load must not be split, as repeated keys would go unnoticed
 * @param empty whether it is known to have no rows there
 * @param triggers the destination's own triggers that its rows will fire
 */
public record Placement(
    Set<String> parents, boolean oneUnit, boolean empty, List<String> triggers) {

  public static final Placement UNKNOWN = new Placement(Set.of(), false, false, List.of());
}
