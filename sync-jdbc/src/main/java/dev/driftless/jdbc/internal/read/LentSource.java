package dev.driftless.jdbc.internal.read;

import dev.driftless.core.internal.cluster.Portable;
import dev.driftless.core.internal.cluster.Site;
import dev.driftless.jdbc.dialect.TableName;
import dev.driftless.jdbc.internal.Address;
import dev.driftless.jdbc.internal.Connections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@link Source} that names its database, for another process to look up. */
public record LentSource(
    Address address,
    TableName name,
    @Nullable String query,
    boolean ownRows,
    List<String> conditions,
    List<String> key)
    implements Portable<Relation> {

  public static LentSource of(Source source) {
    return new LentSource(
        source.database().address(),
        source.name(),
        source.query(),
        source.ownRows(),
        source.conditions(),
        source.key());
  }

  @Override
  public Relation open(Site site) {
    Connections database = address.open(site).connections();
    Source source = new Source(database, name, query, ownRows, conditions, key);
    return database.read(tx -> Source.describe(tx, List.of(source))).get(0);
  }
}
