package io.bennu.api.catalog;

/** A table's name, in its exact letter case. The schema is empty if it has none. */
public record TableName(String schema, String name) implements Comparable<TableName> {
  /** After a granted view's name, it names the table that the user is told the view is over. */
  public static final String VIEW_ROWS = "$ROWS";

  /** For a message about its rows: a granted view's table goes by the view's name. */
  public String inMessage() {
    String whole = toString();
    return whole.endsWith(VIEW_ROWS)
        ? whole.substring(0, whole.length() - VIEW_ROWS.length())
        : whole;
  }

  @Override
  public int compareTo(TableName other) {
    int order = schema.compareTo(other.schema);
    return order != 0 ? order : name.compareTo(other.name);
  }

  @Override
  public String toString() {
    return schema.isEmpty() ? name : schema + "." + name;
  }
}
