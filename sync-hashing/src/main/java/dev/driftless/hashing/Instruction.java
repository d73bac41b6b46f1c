package dev.driftless.hashing;

import static java.util.Objects.requireNonNull;

import dev.driftless.core.Cluster;
import dev.driftless.core.PageSize;
import dev.driftless.core.StateStore;
import dev.driftless.jdbc.Table;
import dev.driftless.jdbc.internal.state.JdbcStateStore;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The settings of a {@link Synchronize}. Only a fresh copy is ever changed. */
final class Instruction {
  Table target;
  Table source;

  /** The operations that are asked for, each with the most rows that it may take. */
  final Map<Operation, Long> caps = new EnumMap<>(Operation.class);

  final Set<String> except = new LinkedHashSet<>();
  final Set<String> ignored = new LinkedHashSet<>();
  List<String> key = List.of();
  int batchSize = PageSize.DEFAULT.rows();
  long continueOnErrors;
  boolean evenIfEmpty;
  boolean rounding;
  boolean twoWay;
  @Nullable String name;
  @Nullable Cluster cluster;
  @Nullable Function<Conflict, Conflict.Side> referee;

  Instruction(Table target, Table source) {
    this.target = requireNonNull(target);
    this.source = requireNonNull(source);
  }

  Instruction copy() {
    Instruction copy = new Instruction(target, source);
    copy.caps.putAll(caps);
    copy.except.addAll(except);
    copy.ignored.addAll(ignored);
    copy.key = key;
    copy.batchSize = batchSize;
    copy.continueOnErrors = continueOnErrors;
    copy.evenIfEmpty = evenIfEmpty;
    copy.rounding = rounding;
    copy.twoWay = twoWay;
    copy.name = name;
    copy.cluster = cluster;
    copy.referee = referee;
    return copy;
  }

  /** Refuses settings that do not go together. */
  Instruction checked() {
    if (referee != null && !twoWay) {
      throw new IllegalStateException("A rule for conflicts has a meaning only with twoWay(name)");
    }
    if (cluster != null && twoWay) {
      throw new IllegalStateException(
          "A two-way run needs every row beside its remembered hash, so no cluster can take a part of it. Remove on(...)");
    }
    for (Table written : twoWay ? List.of(target, source) : List.of(target)) {
      if (written.source().query() != null) {
        throw new IllegalStateException(
            "Synchronize cannot write to " + written + ", which is a query");
      }
    }
    return this;
  }

  /** The state tables in the target. */
  StateStore store() {
    return new JdbcStateStore(target.source().database(), target.source().name().schema());
  }
}
