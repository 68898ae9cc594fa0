package io.bennu.planner.bind;

import io.bennu.api.catalog.NameSearch;
import io.bennu.parser.StatementParser;
import io.bennu.planner.PlanningContext;
import io.bennu.planner.describe.SystemTable;
import io.bennu.planner.schema.Relations;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Has a system table work out only the rows of the table that the query's WHERE names. */
record SystemSearch(SqlNode where, String alias, PlanningContext context) {
  /** The name, with its rows if it is that of a system table which WHERE narrows. */
  SqlIdentifier narrow(SqlIdentifier name) {
    SystemTable table = name instanceof ResolvedName || Relations.isInView(context)
        ? null
        : SystemTable.named(StatementParser.tableName(name, context.defaultSchema()))
            .orElse(null);
    if (table == null) {
      return name;
    }
    NameSearch search = NameSearch.exactly(required(table.schemaColumn()), required("TABLE_NAME"));
    return new ResolvedName(name, table.read(context, search));
  }

  /** The text that WHERE says the column equals, if it says so. */
  private @Nullable String required(String column) {
    for (SqlNode term :
        where.getKind() == SqlKind.AND ? Trees.flatten((SqlCall) where) : List.of(where)) {
      if (term.getKind() == SqlKind.EQUALS
          && term instanceof SqlCall equality
          && equality.operand(0) instanceof SqlIdentifier name
          && (name.names.equals(List.of(column)) || name.names.equals(List.of(alias, column)))
          && value(equality.operand(1)) instanceof String required) {
        return required;
      }
    }
    return null;
  }

  private @Nullable Object value(SqlNode written) {
    if (written instanceof SqlDynamicParam parameter) {
      return context.valueOf(parameter.getIndex());
    }
    return written instanceof SqlCharStringLiteral string ? string.getValueAs(String.class) : null;
  }
}
