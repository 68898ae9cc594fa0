package io.bennu.console;

import static java.util.Objects.requireNonNullElse;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.parser.SqlNames;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a page asks to see. Only the name must be given.
 *
 * @param key the first parts of a key as text, with binary in hexadecimal
 * @param asOf in epoch milliseconds; null for the present
 * @param offset how many rows to pass over
 */
record Target(
    String schema,
    String name,
    List<@Nullable String> key,
    @Nullable Long asOf,
    long offset) {
  Target {
    schema = requireNonNullElse(schema, "");
    key = requireNonNullElse(key, List.of());
    if (name == null || name.isEmpty() || offset < 0) {
      throw SqlError.BAD_ARGUMENT.with("Give a table's name, and no negative offset.");
    }
  }

  /** A WHERE clause, or empty text, and the values for it. */
  record Filter(String sql, List<Object> parameters) {}

  /** The name as SQL has it. */
  String sqlName() {
    return SqlNames.name(schema, name);
  }

  /** For two reads of it that disagree on its columns. */
  BennuException justAltered() {
    return SqlError.STALE_SCHEMA.with(sqlName() + " has just been altered. Try again.");
  }

  /** @param columns those of the key, in its order */
  Filter keyFilter(List<Grid.Column> columns) {
    if (key.size() > columns.size()) {
      throw SqlError.BAD_ARGUMENT.with(
          "The key of %s has %d parts. Give no more.".formatted(sqlName(), columns.size()));
    }
    List<String> tests = new ArrayList<>();
    List<Object> values = new ArrayList<>();
    for (int i = 0; i < key.size(); i++) {
      String part = key.get(i);
      Grid.Column column = columns.get(i);
      tests.add(SqlNames.name(column.name()) + (part == null ? " IS NULL" : " = ?"));
      if (part != null) {
        values.add(column.kind().equals("binary") ? bytes(column, part) : part);
      }
    }
    return new Filter(tests.isEmpty() ? "" : " WHERE " + String.join(" AND ", tests), values);
  }

  private static byte[] bytes(Grid.Column column, String hexadecimal) {
    try {
      return HexFormat.of().parseHex(hexadecimal);
    } catch (IllegalArgumentException e) {
      throw SqlError.BAD_CAST.with(
          "Column " + column.name() + " is binary. Give it as pairs of hexadecimal digits.");
    }
  }
}
