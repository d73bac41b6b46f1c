package dev.driftless.jdbc.dialect;

import dev.driftless.core.Column;
import dev.driftless.core.ColumnType;
import dev.driftless.core.TableSchema;
import java.util.regex.Pattern;

/** Chooses the type of each column that is to be created. */
public abstract class TypedDdl implements Ddl {
  /** A pattern for the further words of a type's name. Any other could start a constraint. */
  protected static final String MORE_WORDS =
      " (?i:varying|precision|without|with|local|time|zone|year|month|day|hour|minute|second|to|large|object|array|raw)\\b";

  private final String database;
  private final Pattern ownDeclaration;

  /**
   * For one kind of database.
   *
   * @param database its {@link Dialect#name()}
   * @param ownDeclaration the declarations that are reused between two databases of this kind. They
   *     arrive with the rows, so nothing else may get into a statement.
   */
  protected TypedDdl(String database, String ownDeclaration) {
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

  final String type(Column column, TableSchema schema) {
    checkName(column.name());
    ColumnType type = column.type();
    return type.database().equals(database)
            && ownDeclaration.matcher(type.declaration()).matches()
            && canReuse(column, schema)
        ? type.declaration()
        : declare(column, schema);
  }
}
