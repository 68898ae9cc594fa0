package io.bennu.planner.describe;

import io.bennu.api.catalog.TableName;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One row of a description, by column name. A {@link Shape} picks from it; the rest is NULL. */
public final class Row {
  private final Map<String, @Nullable Object> values = new HashMap<>();

  /** A row about a table. JDBC and Phoenix have NULL for no schema, where the standard has text. */
  public static Row of(TableName table) {
    return new Row()
        .setText("TABLE_SCHEM", table.schema())
        .set("TABLE_SCHEMA", table.schema())
        .set("TABLE_NAME", table.name());
  }

  /** Takes text, a whole number, a Boolean or null. */
  public Row set(String column, @Nullable Object value) {
    values.put(column, value instanceof Number number ? (Object) number.longValue() : value);
    return this;
  }

  /** Empty text stands for NULL. */
  public Row setText(String column, String value) {
    return set(column, value.isEmpty() ? null : value);
  }

  /** 0 stands for NULL. */
  public Row setPositive(String column, long value) {
    return set(column, value == 0 ? null : value);
  }

  public Row setYesOrNo(String column, boolean value) {
    return set(column, value ? "YES" : "NO");
  }

  /** Empty for NULL. */
  public String text(String column) {
    return Objects.toString(values.get(column), "");
  }

  @Nullable
  Object get(String column) {
    return values.get(column);
  }
}
