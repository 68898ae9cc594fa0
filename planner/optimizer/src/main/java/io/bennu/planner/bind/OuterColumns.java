package io.bennu.planner.bind;

import io.bennu.api.plan.Expr;
import io.bennu.planner.calcite.OpaqueOperator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;

/** The columns of one query that one of its subqueries reads, at any depth. */
final class OuterColumns {
  private final String prefix;
  private final List<SqlNode> names = new ArrayList<>();
  private final Map<List<String>, OpaqueOperator> operators = new HashMap<>();
  private List<Expr> values = List.of();

  /** The prefix is unique in the statement. */
  OuterColumns(String prefix) {
    this.prefix = prefix;
  }

  /** What stands for the column inside the subquery. */
  SqlNode read(SqlIdentifier name) {
    OpaqueOperator operator = operators.computeIfAbsent(name.names, key -> {
      int index = names.size();
      names.add(name);
      return new OpaqueOperator(prefix + "_" + index, true, operands -> values.get(index));
    });
    return operator.createCall(name.getParserPosition());
  }

  List<SqlNode> names() {
    return names;
  }

  /** Gives a value to each of the {@link #names}, before the subquery is translated. */
  void bind(List<Expr> values) {
    this.values = values;
  }
}
