package io.bennu.planner.describe;

import io.bennu.api.catalog.TableName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One row of a description, by column name. A {@link Shape} picks from it; the rest is NULL. */
public final class Row {
  /** Names and values by turns. Of two with one name, the later counts. */
  private final List<@Nullable Object> entries = new ArrayList<>(24);

  /** A row about a table. JDBC and Phoenix have NULL for no schema, where the standard has text. */
  public static Row of(TableName table) {
    return new Row()
        .setText("TABLE_SCHEM", table.schema())
        .set("TABLE_SCHEMA", table.schema())
        .set("TABLE_NAME", table.name());
  }

  /** Takes a canonical value, or any whole number. */
  public Row set(String column, @Nullable Object value) {
    entries.add(column);
    entries.add(
        value instanceof Number number && !(value instanceof Double)
            ? (Object) number.longValue()
            : value);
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
    return Objects.toString(get(column), "");
  }

  @Nullable
  Object get(String column) {
    int at = entries.size() - 2;
    while (at >= 0 && !column.equals(entries.get(at))) {
      at -= 2;
    }
    return at < 0 ? null : entries.get(at + 1);
  }

  /** Its values for the columns that have these places. */
  List<@Nullable Object> values(Map<String, Integer> places) {
    @Nullable Object[] values = new Object[places.size()];
    for (int at = 0; at < entries.size(); at += 2) {
      Integer place = places.get((String) entries.get(at));
      if (place != null) {
        values[place] = entries.get(at + 1);
      }
    }
    return Arrays.asList(values);
  }
}
