package io.bennu.planner.bind;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.planner.expr.Comparisons;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.Types;
import io.bennu.planner.unnest.RowNumbers;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlKind;

/** UNION, INTERSECT and EXCEPT, in which NULLs are equal. */
final class SetOperations {
  private SetOperations() {}

  static Plan translate(SqlKind kind, boolean all, List<Plan> inputs) {
    if (kind == SqlKind.UNION) {
      return union(inputs, all);
    }
    List<DataType> types = commonTypes(inputs, kind.sql);
    Plan.JoinType join = kind == SqlKind.INTERSECT ? Plan.JoinType.SEMI : Plan.JoinType.ANTI;
    Plan result = Columns.convert(inputs.get(0), types);
    for (Plan input : inputs.subList(1, inputs.size())) {
      Plan other = Columns.convert(input, types);
      result = all
          ? new Plan.Project(match(join, numbered(result), numbered(other)), Exprs.fields(types))
          : match(join, result, other);
    }
    return all ? result : distinct(result);
  }

  static Plan union(List<Plan> inputs, boolean all) {
    Plan rows =
        inputs.size() == 1 ? inputs.get(0) : Columns.concat(inputs, commonTypes(inputs, "UNION"));
    return all ? rows : distinct(rows);
  }

  static List<DataType> commonTypes(List<Plan> inputs, String use) {
    List<DataType> types = new ArrayList<>(inputs.get(0).types());
    for (Plan input : inputs.subList(1, inputs.size())) {
      List<DataType> own = input.types();
      for (int i = 0; i < types.size(); i++) {
        types.set(i, Types.common(types.get(i), own.get(i), use));
      }
    }
    return types;
  }

  private static Plan distinct(Plan rows) {
    return new Plan.Aggregate(rows, Exprs.fields(rows.types()), List.of());
  }

  /** Tells the copies of a row apart, so that each one is matched at most once. */
  private static Plan numbered(Plan rows) {
    return RowNumbers.append(rows, Exprs.fields(rows.types()), List.of());
  }

  private static Plan match(Plan.JoinType type, Plan left, Plan right) {
    List<Expr> fields = Exprs.fields(left.types());
    List<Expr> same = fields.stream()
        .map(field -> Comparisons.same(field, Exprs.renumber(field, i -> i + fields.size())))
        .toList();
    return new Plan.Join(type, left, right, List.of(), Exprs.and(same));
  }
}
