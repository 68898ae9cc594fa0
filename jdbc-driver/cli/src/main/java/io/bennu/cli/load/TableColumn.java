package io.bennu.cli.load;

import io.bennu.api.catalog.RowExpression;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A column of the table being loaded.
 *
 * @param family null for a key column, and in a new table
 * @param keyPart its place in the primary key, from 1, or 0
 * @param datesRow whether it is known to be the ROW_TIMESTAMP
 */
record TableColumn(
    @Nullable String family,
    String name,
    DataType type,
    boolean nullable,
    int keyPart,
    boolean datesRow) {
  private static final Pattern TYPE =
      Pattern.compile("(\\w+) *(?:\\( *(\\d{1,9}) *(?:, *(\\d{1,9}) *)?\\))? *(ARRAY|\\[])?");

  /** Reads a type as DDL spells it. */
  static DataType type(String sql) {
    Matcher parts = TYPE.matcher(sql.strip().toUpperCase(Locale.ROOT));
    String name = parts.matches() ? parts.group(1) : "";
    String known =
        Map.of("INT", "INTEGER", "TEXT", "VARCHAR", "NUMERIC", "DECIMAL").getOrDefault(name, name);
    TypeKind kind = Stream.of(TypeKind.values())
        .filter(each -> each.name().equals(known))
        .findFirst()
        .orElseThrow(() -> SqlError.INVALID_SQL.with(
            "'" + sql + "' is not a type. Write one such as VARCHAR, DOUBLE or DECIMAL(9,2)."));
    DataType type = new DataType(kind, size(parts.group(2)), size(parts.group(3)));
    return parts.group(4) == null ? type : DataType.arrayOf(type);
  }

  private static int size(@Nullable String digits) {
    return digits == null ? 0 : Integer.parseInt(digits);
  }

  /** What a header may call it. */
  Stream<String> spellings() {
    return family == null ? Stream.of(name) : Stream.of(name, family + "." + name);
  }

  String sql() {
    return (family == null ? "" : RowExpression.quoted(family) + ".") + RowExpression.quoted(name);
  }

  boolean isText() {
    return type.category() == TypeKind.Category.TEXT && type.kind() != TypeKind.JSON;
  }
}
