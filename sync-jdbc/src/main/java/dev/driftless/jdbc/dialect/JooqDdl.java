package dev.driftless.jdbc.dialect;

import dev.driftless.core.Column;
import dev.driftless.core.ColumnType;
import dev.driftless.core.TableSchema;
import java.util.List;
import java.util.regex.Pattern;
import org.jooq.DSLContext;
import org.jooq.Name;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;
import org.jooq.impl.DefaultDataType;

/** Has jOOQ write the statements, around the column types that a dialect chooses. */
public abstract class JooqDdl implements Ddl {
  private final String family;
  private final String database;
  private final Pattern ownDeclaration;

  /**
   * Loads nothing of jOOQ until a table has to be created.
   *
   * @param family the name of jOOQ's dialect
   * @param ownDeclaration the declarations that are reused between two databases of this kind. They
   *     arrive with the rows, so nothing else may get into a statement.
   */
  protected JooqDdl(String family, String database, String ownDeclaration) {
    this.family = family;
    this.database = database;
    this.ownDeclaration = Pattern.compile(ownDeclaration);
  }

  /** The type that holds every value of a column from another kind of database, or the most. */
  protected abstract String declare(Column column, TableSchema schema);

  /** Whether a column from this kind of database can keep its own declaration. */
  protected boolean canReuse(Column column, TableSchema schema) {
    return true;
  }

  /** Refuses a name that the database would cut short. */
  protected void checkName(String name) {}

  /** The digits of a decimal before the point. */
  protected static int wholeDigits(ColumnType type) {
    return Math.max(type.size() - type.scale(), type.scale() > 0 ? 0 : 1);
  }

  /** A decimal's precision and scale, in the plain form that all databases take. */
  protected static String digits(ColumnType type) {
    int scale = Math.max(type.scale(), 0);
    return "(" + (wholeDigits(type) + scale) + "," + scale + ")";
  }

  /** The digits of a second, up to the most that the database keeps. */
  protected static String fraction(ColumnType type, int most) {
    return "(" + (type.scale() < 0 ? most : Math.min(type.scale(), most)) + ")";
  }

  @Override
  public List<String> createTable(TableName name, TableSchema schema) {
    checkName(name.name());
    var table = Writer.sql(family).createTable(Writer.name(name));
    for (Column column : schema.columns()) {
      boolean nullable = column.nullable() && !schema.key().contains(column.name());
      table = table.column(Writer.field(column.name(), type(column, schema), nullable));
    }
    if (!schema.key().isEmpty()) {
      table = table.primaryKey(schema.key().toArray(String[]::new));
    }
    return List.of(table.getSQL());
  }

  @Override
  public String addColumn(TableName name, TableSchema schema, Column column) {
    return Writer.sql(family)
        .alterTable(Writer.name(name))
        .add(Writer.field(column.name(), type(column, schema), true))
        .getSQL();
  }

  private String type(Column column, TableSchema schema) {
    checkName(column.name());
    ColumnType type = column.type();
    return type.database().equals(database)
            && ownDeclaration.matcher(type.declaration()).matches()
            && canReuse(column, schema)
        ? type.declaration()
        : declare(column, schema);
  }

  private static final class Writer {
    private Writer() {}

    static DSLContext sql(String family) {
      return DSL.using(SQLDialect.valueOf(family));
    }

    static Name name(TableName table) {
      return DSL.quotedName(table.schema(), table.name());
    }

    static org.jooq.Field<Object> field(String name, String type, boolean nullable) {
      var declared = DefaultDataType.getDefaultDataType(type);
      return DSL.field(DSL.quotedName(name), nullable ? declared : declared.nullable(false));
    }
  }
}
