package io.bennu.planner.bind;

import io.bennu.api.plan.Expr;
import io.bennu.planner.calcite.OpaqueOperator;
import io.bennu.planner.expr.Operators;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.util.Litmus;

/** The columns and aggregates of one query that one of its subqueries reads, at any depth. */
final class OuterColumns {
  private final String name;
  private final List<SqlNode> names = new ArrayList<>();
  private final List<Read> reads = new ArrayList<>();
  private List<Expr> values = List.of();

  /** Stands for one of them inside the subquery. */
  static final class Read extends OpaqueOperator {
    private Read(String name, Operators.Builder value) {
      super(name, true, value);
    }
  }

  /** The name is unique in the statement. */
  OuterColumns(String name) {
    this.name = name;
  }

  String name() {
    return name;
  }

  SqlNode read(SqlNode value) {
    int known = SqlUtil.indexOfDeep(names, value, Litmus.IGNORE);
    int index = known < 0 ? names.size() : known;
    if (known < 0) {
      names.add(value);
      reads.add(new Read(name + "_" + index, operands -> values.get(index)));
    }
    return reads.get(index).createCall(value.getParserPosition());
  }

  List<SqlNode> names() {
    return names;
  }

  /** Gives a value to each of the {@link #names}, before the subquery is translated. */
  void bind(List<Expr> values) {
    this.values = values;
  }
}
