package dev.driftless.hashing;

import static java.util.Objects.requireNonNull;

import dev.driftless.core.ColumnType;
import dev.driftless.core.PassingFault;
import dev.driftless.core.SyncException;
import dev.driftless.core.TableSchema;
import dev.driftless.core.internal.Names;
import dev.driftless.core.internal.compare.Pairing;
import dev.driftless.core.internal.compare.ReadAhead;
import dev.driftless.jdbc.dialect.ColumnInfo;
import dev.driftless.jdbc.dialect.Lookups;
import dev.driftless.jdbc.internal.read.Relation;
import dev.driftless.jdbc.internal.read.Source;
import dev.driftless.jdbc.internal.write.TablePlan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An instruction's tables as they are now. All columns go by the target's names.
 *
 * @param compared the columns whose change causes an update
 * @param except those that are never updated
 */
record TablePair(
    End source,
    End target,
    List<String> compared,
    Set<String> except,
    boolean rounding,
    Pairing pairing) {

  static TablePair of(Instruction instruction) {
    Relation from;
    Relation into;
    Source source = instruction.source.source();
    try (ReadAhead<Relation> ahead = new ReadAhead<>(found -> found.accept(describe(source)))) {
      into = describe(bounded(instruction));
      from = requireNonNull(ahead.take());
    }
    Map<String, String> sourceNames = matchColumns(instruction, from, into);
    List<String> key = key(instruction, from, into, sourceNames);
    if (instruction.twoWay && instruction.rounding) {
      refuseRoundedKey(key, from, into, sourceNames);
    }
    Set<String> except = resolve(instruction.except, from, into, sourceNames);
    Set<String> ignored = resolve(instruction.ignored, from, into, sourceNames);
    if (instruction.referee instanceof NewerWins newer) {
      Names.require(sourceNames.keySet(), newer.column(), "column of both tables");
    }
    List<String> compared = new ArrayList<>();
    Map<String, String> targetNames = new LinkedHashMap<>();
    sourceNames.forEach(
        (name, own) -> {
          boolean computed =
              isComputed(into, name) || (instruction.twoWay && isComputed(from, own));
          if (!key.contains(name)
              && !except.contains(name)
              && !ignored.contains(name)
              && !computed) {
            compared.add(name);
          }
          if (instruction.twoWay || key.contains(name) || compared.contains(name)) {
            targetNames.put(name, name);
          }
        });
    return of(
        End.of(from, sourceNames, key),
        End.of(into, targetNames, key),
        compared,
        except,
        instruction.rounding);
  }

  static TablePair of(
      End sourceEnd, End targetEnd, List<String> compared, Set<String> except, boolean rounding) {
    return new TablePair(
        sourceEnd,
        targetEnd,
        compared,
        except,
        rounding,
        new Pairing(
            sourceEnd.schema(),
            targetEnd.schema(),
            compared,
            name ->
                targetEnd.column(name).stored(sourceEnd.column(name).column().type(), rounding)));
  }

  private static Relation describe(Source source) {
    return source.database().read(tx -> Source.describe(tx, List.of(source))).get(0);
  }

  /** A target without a condition of its own gets the source's, or all its other rows would go. */
  private static Source bounded(Instruction instruction) {
    Source target = instruction.target.source();
    List<String> unshared = new ArrayList<>(instruction.source.source().conditions());
    boolean hasOwn = !unshared.containsAll(target.conditions());
    unshared.removeAll(target.conditions());
    if (unshared.isEmpty()
        || hasOwn
        || !(instruction.twoWay || instruction.caps.containsKey(Operation.DELETE))) {
      return target;
    }
    for (String condition : unshared) {
      target = target.where(condition);
    }
    Relation relation = describe(target);
    try {
      target.database().read(tx -> Lookups.isEmpty(tx, relation.filtered() + " AND 1 = 0"));
    } catch (PassingFault e) {
      throw e;
    } catch (SyncException e) {
      throw new IllegalArgumentException(
          "The source's condition has to bound the deletes from %s too, but does not work there. Give that table a where(...) of its own. %s"
              .formatted(target.name(), e.getMessage()),
          e);
    }
    return target;
  }

  /** The rounded key would come back as a new row, and the true one would count as deleted. */
  private static void refuseRoundedKey(
      List<String> key, Relation from, Relation into, Map<String, String> sourceNames) {
    for (String name : key) {
      ColumnType one = into.info().column(name).column().type();
      ColumnType other = from.info().column(requireNonNull(sourceNames.get(name))).column().type();
      if (!one.equals(other) && !(one.kind().isInteger() && other.kind().isInteger())) {
        throw new IllegalArgumentException(
            "With twoWay and allowRounding, the key column "
                + name
                + " must have one type in both tables");
      }
    }
  }

  private static boolean isComputed(Relation relation, String column) {
    return relation.info().column(column).role() == ColumnInfo.Role.COMPUTED;
  }

  /** The source's name for each target column that it has. */
  private static Map<String, String> matchColumns(
      Instruction instruction, Relation from, Relation into) {
    Map<String, String> names = new LinkedHashMap<>();
    TableSchema source = from.schema();
    for (String column : source.columnNames()) {
      Optional<String> match = TablePlan.match(into.info().columnNames(), column, source);
      if (match.isPresent()) {
        names.put(match.get(), column);
      } else if (instruction.except.stream().noneMatch(column::equalsIgnoreCase)) {
        throw new IllegalArgumentException(
            "Column %s of the source %s has no column in the target %s. Add it there, or leave it out with except"
                .formatted(column, source.name(), into.info().name()));
      }
    }
    return names;
  }

  private static List<String> key(
      Instruction instruction, Relation from, Relation into, Map<String, String> sourceNames) {
    List<String> named =
        Stream.of(instruction.key, from.source().key(), into.source().key())
            .filter(columns -> !columns.isEmpty())
            .findFirst()
            .orElse(
                !into.info().key().isEmpty() && sourceNames.keySet().containsAll(into.info().key())
                    ? into.info().key()
                    : from.info().key());
    if (named.isEmpty()) {
      throw new IllegalArgumentException(
          "%s and %s have no key by which to match their rows. Name one with identifiedBy(...)"
              .formatted(into.info().name(), from.info().name()));
    }
    return named.stream()
        .map(column -> Names.require(sourceNames.keySet(), column, "column of both tables"))
        .distinct()
        .toList();
  }

  /** A column that only one table has is left alone anyway, but must be spelled right. */
  private static Set<String> resolve(
      Set<String> columns, Relation from, Relation into, Map<String, String> sourceNames) {
    Set<String> all = new LinkedHashSet<>(into.info().columnNames());
    from.info().columnNames().stream()
        .filter(own -> !sourceNames.containsValue(own))
        .forEach(all::add);
    return columns.stream()
        .map(column -> Names.require(all, column, "column of either table"))
        .collect(Collectors.toSet());
  }
}
