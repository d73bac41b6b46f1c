package dev.driftless.jdbc.values;

import java.util.List;
import java.util.stream.Stream;

/**
 * A column type with literals of it.
 *
 * @param ordinary values that every database must take
 * @param extreme values that another kind of database may reject
 */
record TypeCase(String type, Form form, boolean key, List<String> ordinary, List<String> extreme) {

  static List<TypeCase> of(Flavor flavor) {
    return flavor.table(".types").stream()
        .map(
            line ->
                new TypeCase(
                    line.get(0),
                    Form.valueOf(line.get(1).replace(" no key", "")),
                    !line.get(1).endsWith(" no key"),
                    List.of(line.get(2).split(" ; ", -1)),
                    line.size() > 3 ? List.of(line.get(3).split(" ; ", -1)) : List.of()))
        .toList();
  }

  List<String> literals() {
    return Stream.concat(ordinary.stream(), extreme.stream()).toList();
  }
}
