package io.bennu.parser;

import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;

/** The name of a table that is written, with the dynamic columns that the statement declares. */
public final class ExtendedName extends SqlIdentifier {
  private final List<DynamicColumn> columns;

  private ExtendedName(SqlIdentifier name, List<DynamicColumn> columns) {
    super(name.names, name.getParserPosition());
    this.columns = List.copyOf(columns);
  }

  static SqlIdentifier of(SqlIdentifier name, List<DynamicColumn> columns) {
    return columns.isEmpty() ? name : new ExtendedName(name, columns);
  }

  public List<DynamicColumn> columns() {
    return columns;
  }
}
