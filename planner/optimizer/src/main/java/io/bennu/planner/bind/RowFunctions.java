package io.bennu.planner.bind;

import io.bennu.parser.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;

/** The functions whose value a table supplies with each row. A call becomes a column's name. */
public final class RowFunctions {
  /** The names of the {@link FromTable#unlisted} columns that answer these calls. */
  public static final String ROW_TIMESTAMP = "PHOENIX_ROW_TIMESTAMP()";

  public static final String PARTITION_ID = "PARTITION_ID()";

  private static final String WRITETIME = "WRITETIME";
  private static final Set<String> OF_ROWS = Set.of(ROW_TIMESTAMP, PARTITION_ID);

  private RowFunctions() {}

  public static boolean isOne(String function) {
    return function.equals(WRITETIME) || OF_ROWS.contains(function + "()");
  }

  static String writeTimeOf(String column) {
    return WRITETIME + "(" + column + ")";
  }

  /** The column inside a name that {@link #writeTimeOf} made. */
  static Optional<String> timedColumn(String name) {
    return name.startsWith(WRITETIME + "(") && name.endsWith(")")
        ? Optional.of(name.substring(WRITETIME.length() + 1, name.length() - 1))
        : Optional.empty();
  }

  static SqlIdentifier column(SqlCall written, Scope scope, SqlText text) {
    FunctionCall call = FunctionCall.of(written, text);
    return call.name().equals(WRITETIME) ? writeTime(call, scope, text) : ofRow(call, scope, text);
  }

  private static SqlIdentifier writeTime(FunctionCall call, Scope scope, SqlText text) {
    call.requireArguments(1, 1, text);
    if (!(call.arguments().get(0) instanceof SqlIdentifier column)
        || column.isStar()
        || call.distinct()) {
      throw call.invalid("takes the name of a column", text);
    }
    int last = column.names.size() - 1;
    SqlIdentifier time =
        named(column.names.subList(0, last), writeTimeOf(column.names.get(last)), call);
    if (scope.holdersInSight(column) == 0) {
      throw scope.unknown(column);
    } else if (scope.holdersInSight(time) == 0) {
      throw call.invalid("takes a stored column of a table, and " + column + " is none", text);
    }
    return time;
  }

  /** In a join, the table's alias is the argument, or stands before the function's name. */
  private static SqlIdentifier ofRow(FunctionCall call, Scope scope, SqlText text) {
    call.requireArguments(0, 1, text);
    SqlIdentifier function =
        call.written().getOperator() instanceof SqlFunction f ? f.getSqlIdentifier() : null;
    List<String> table = function == null ? List.of() : function.skipLast(1).names;
    if (!call.arguments().isEmpty()) {
      if (!(call.arguments().get(0) instanceof SqlIdentifier alias) || !table.isEmpty()) {
        throw call.invalid("takes nothing, or the name or alias of a table", text);
      }
      table = alias.names;
    }
    SqlIdentifier column = named(table, call.name() + "()", call);
    long holders = scope.holdersInSight(column);
    if (holders != 1) {
      throw call.invalid(
          holders == 0
              ? "needs a " + (column.names.contains(PARTITION_ID) ? "CDC object" : "table")
                  + " in FROM, and is not carried through a subquery"
              : "could mean several tables. Give the alias of one as its argument",
          text);
    }
    return column;
  }

  private static SqlIdentifier named(List<String> qualifiers, String name, FunctionCall call) {
    List<String> names = new ArrayList<>(qualifiers);
    names.add(name);
    return new SqlIdentifier(names, call.written().getParserPosition());
  }
}
