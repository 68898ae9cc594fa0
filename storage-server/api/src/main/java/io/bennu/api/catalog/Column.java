package io.bennu.api.catalog;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.Values;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table.
 *
 * @param id unique in its table and never reused, so a dropped column's values cannot come back
 * @param family empty for a key column
 * @param defaultValue the {@link Values canonical value} that the column reads as in a row that has
 *     not set it. For a key column it is the writer that must fill it in.
 * @param hidden whether SQL cannot name it: the key of a table without one, or a view's column
 * @param generator if given, it is the column's DEFAULT, which the writer fills in for a new row
 */
public record Column(
    int id,
    String family,
    String name,
    DataType type,
    boolean nullable,
    @Nullable Object defaultValue,
    boolean hidden,
    @Nullable Generator generator) {
  private static final int FIRST_DYNAMIC_ID = -1000;

  /** The ids from here down are for the write times of columns. */
  private static final int AFTER_DYNAMIC_IDS = -400_000_000;

  /** A visible column without a generator. */
  public Column(
      int id,
      String family,
      String name,
      DataType type,
      boolean nullable,
      @Nullable Object defaultValue) {
    this(id, family, name, type, nullable, defaultValue, false, null);
  }

  /**
   * A cell that the table does not declare, read or written as this type. Its family and its name,
   * whose UTF-8 is the qualifier, say which cell it is.
   *
   * @param number from 0. It makes an id that only tells it from others in the same scan or write.
   */
  public static Column dynamic(int number, String family, String name, DataType type) {
    return new Column(FIRST_DYNAMIC_ID - number, family, name, type, true, null);
  }

  public static boolean isDynamicId(int id) {
    return id <= FIRST_DYNAMIC_ID && id > AFTER_DYNAMIC_IDS;
  }

  public boolean isDynamic() {
    return isDynamicId(id);
  }

  public Column withId(int other) {
    return new Column(other, family, name, type, nullable, defaultValue, hidden, generator);
  }

  public Column withName(String other) {
    return new Column(id, family, other, type, nullable, defaultValue, hidden, generator);
  }

  public Column withNullable(boolean other) {
    return new Column(id, family, name, type, other, defaultValue, hidden, generator);
  }

  public Column withGenerator(@Nullable Generator other) {
    return new Column(id, family, name, type, nullable, defaultValue, hidden, other);
  }

  public boolean isKey() {
    return family.isEmpty();
  }

  /** Whether one table cannot have both. A key column's name is taken in every family. */
  public boolean clashesWith(Column other) {
    return name.equals(other.name) && (isKey() || other.isKey() || family.equals(other.family));
  }

  /** {@link Values#assign}, with this column named in any failure. */
  public @Nullable Object assign(TableName table, @Nullable Object value) {
    if (value == null) {
      if (!nullable) {
        throw nullRefused(table);
      }
      return null;
    }
    try {
      return Values.assign(type, value);
    } catch (BennuException e) {
      throw e.at("Column " + table.inMessage() + "." + name);
    }
  }

  public BennuException nullRefused(TableName table) {
    return SqlError.NULL_NOT_ALLOWED.with("%s %s.%s is NULL or missing. Give it a value."
        .formatted(isKey() ? "Primary key column" : "NOT NULL column", table.inMessage(), name));
  }
}
