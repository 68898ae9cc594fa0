package io.bennu.planner.bind;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.parser.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.jspecify.annotations.Nullable;

/**
 * A call of an aggregate or a window function, with the clauses in and after its parentheses.
 *
 * @param order from WITHIN GROUP, or from an ORDER BY after the arguments
 * @param nullTreatment IGNORE_NULLS or RESPECT_NULLS, if one was written
 */
record FunctionCall(
    SqlCall written,
    String name,
    boolean distinct,
    List<SqlNode> arguments,
    List<SortItem> order,
    @Nullable SqlNode filter,
    @Nullable SqlKind nullTreatment) {
  private static final Set<SqlKind> CLAUSES =
      Set.of(SqlKind.FILTER, SqlKind.WITHIN_GROUP, SqlKind.IGNORE_NULLS, SqlKind.RESPECT_NULLS);

  /** Whether the call is a clause that only such a function takes. */
  static boolean isClause(SqlCall call) {
    return CLAUSES.contains(call.getKind());
  }

  static FunctionCall of(SqlCall written, SqlText text) {
    SqlCall call = written;
    List<SqlNode> order = new ArrayList<>();
    SqlNode filter = null;
    SqlKind nullTreatment = null;
    for (; isClause(call); call = call.operand(0)) {
      switch (call.getKind()) {
        case FILTER -> filter = call.operand(1);
        case WITHIN_GROUP -> order.addAll(call.<SqlNodeList>operand(1));
        default -> nullTreatment = call.getKind();
      }
    }
    List<SqlNode> arguments = new ArrayList<>();
    for (SqlNode operand : call.getOperandList()) {
      if (!(operand instanceof SqlNodeList items)) {
        arguments.add(
            operand.getKind() == SqlKind.SEPARATOR ? ((SqlCall) operand).operand(0) : operand);
      } else if (order.isEmpty()) {
        order.addAll(items);
      } else {
        throw text.unsupported("A second ORDER BY in one call", items);
      }
    }
    SqlLiteral quantifier = call.getFunctionQuantifier();
    return new FunctionCall(
        written,
        call.getOperator().getName(),
        quantifier != null && quantifier.getValue() == SqlSelectKeyword.DISTINCT,
        arguments,
        SortItem.allOf(order),
        filter,
        nullTreatment);
  }

  void requireArguments(int least, int most, SqlText text) {
    if (arguments.size() < least || arguments.size() > most) {
      String wanted = least == most
          ? String.valueOf(least)
          : most == Integer.MAX_VALUE ? "at least " + least : least + " to " + most;
      throw invalid(
          "takes %s %s, but has %d"
              .formatted(wanted, wanted.endsWith("1") ? "argument" : "arguments", arguments.size()),
          text);
    }
  }

  BennuException invalid(String problem, SqlText text) {
    return SqlError.INVALID_SQL.with("Function " + name + text.at(written) + " " + problem + ".");
  }
}
