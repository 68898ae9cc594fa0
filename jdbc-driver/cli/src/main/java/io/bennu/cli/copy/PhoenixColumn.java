package io.bennu.cli.copy;

import static io.bennu.api.catalog.RowExpression.quoted;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.ResultSetMetaData;
import java.util.Set;

/**
 * A column in Phoenix's catalog.
 *
 * @param family empty for a key column
 * @param typeName without a size, as in {@code DECIMAL ARRAY}
 */
record PhoenixColumn(String family, String name, String typeName, PhoenixRow row) {
  private static final String ARRAY = " ARRAY";
  private static final Set<String> SIZED = Set.of("CHAR", "VARCHAR", "BINARY", "DECIMAL");
  private static final int DESCENDING = 1;

  boolean isKey() {
    return family.isEmpty();
  }

  boolean isDescending() {
    return row.number("SORT_ORDER") == DESCENDING;
  }

  boolean isDescendingDecimal() {
    return typeName.equals("DECIMAL") && isDescending();
  }

  /** As both databases' SQL names it. */
  String sql() {
    return (isKey() ? "" : quoted(family) + ".") + quoted(name);
  }

  /** Its DEFAULT, or in an index its expression; empty if it has none. */
  String expression() {
    return row.text("COLUMN_DEF").strip();
  }

  /** The name of its cells in HBase. */
  byte[] qualifier() {
    return row.values().get("COLUMN_QUALIFIER") instanceof byte[] encoded
        ? encoded
        : name.getBytes(UTF_8);
  }

  /** Phoenix holds an array's decimals to no scale, where Bennu would cut them. */
  boolean losesItsSize() {
    return typeName.equals("DECIMAL" + ARRAY) && row.has("COLUMN_SIZE");
  }

  /** As in CREATE TABLE. */
  String definition() {
    String element = typeName.replace(ARRAY, "");
    String size = "";
    if (SIZED.contains(element) && row.has("COLUMN_SIZE") && !losesItsSize()) {
      String scale = element.equals("DECIMAL") ? ", " + row.number("DECIMAL_DIGITS") : "";
      size = "(" + row.number("COLUMN_SIZE") + scale + ")";
    }
    return sql() + " " + element + size + (typeName.endsWith(ARRAY) ? ARRAY : "")
        + (row.number("NULLABLE") == ResultSetMetaData.columnNoNulls ? " NOT NULL" : "")
        + (expression().isEmpty() ? "" : " DEFAULT " + expression());
  }
}
