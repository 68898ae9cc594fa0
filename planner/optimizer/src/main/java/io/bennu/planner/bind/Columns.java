package io.bennu.planner.bind;

import io.bennu.api.Lists;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Gives types to the columns of a plan, for a UNION, for VALUES or for a write. */
public final class Columns {
  private Columns() {}

  /** Gives the types to those of a plan's columns that are a bare question mark or NULL. */
  public static Plan settle(Plan plan, List<DataType> types) {
    if (!plan.types().contains(Types.OPEN)) {
      return plan;
    } else if (plan instanceof Plan.Project project) {
      return settleProject(project, types);
    } else if (plan instanceof Plan.Limit limit) {
      return new Plan.Limit(settle(limit.input(), types), limit.offset(), limit.fetch());
    } else if (plan instanceof Plan.Sort sort) {
      return new Plan.Sort(settle(sort.input(), types), sort.keys());
    } else if (plan instanceof Plan.Concat concat) {
      List<DataType> own = new ArrayList<>(concat.types());
      IntStream.range(0, own.size())
          .filter(i -> own.get(i).equals(Types.OPEN))
          .forEach(i -> own.set(i, types.get(i)));
      return concat(concat.inputs(), own);
    }
    return plan;
  }

  private static Plan settleProject(Plan.Project project, List<DataType> types) {
    List<Expr> expressions = new ArrayList<>(project.expressions());
    List<DataType> wanted = new ArrayList<>(project.input().types());
    boolean onlyFields = Lists.all(expressions, Expr.Field.class::isInstance);
    for (int i = 0; i < expressions.size(); i++) {
      if (expressions.get(i) instanceof Expr.Field field && field.type().equals(Types.OPEN)) {
        wanted.set(field.index(), types.get(i));
      }
      expressions.set(i, Types.settle(expressions.get(i), types.get(i)));
    }
    if (!onlyFields) {
      return new Plan.Project(project.input(), expressions);
    }
    Plan input = settle(project.input(), wanted);
    List<Expr> fields = Exprs.fields(input.types());
    return new Plan.Project(input, Lists.map(expressions, e -> Exprs.substitute(e, fields)));
  }

  /** UNION ALL of the inputs, converted to the types. */
  public static Plan concat(List<Plan> inputs, List<DataType> types) {
    return new Plan.Concat(Lists.map(inputs, input -> convert(input, types)));
  }

  static Plan convert(Plan input, List<DataType> types) {
    List<DataType> loose =
        Lists.map(types, type -> type.equals(Types.OPEN) ? type : Types.unbounded(type));
    Plan settled = settle(input, loose);
    List<Expr> fields = Exprs.fields(settled.types());
    return new Plan.Project(
        settled,
        IntStream.range(0, types.size())
            .mapToObj(i -> Types.convert(fields.get(i), types.get(i)))
            .toList());
  }

  /** VALUES. The open values in the rows are given the type of the others in their column. */
  static Plan.Rows rows(List<List<Expr>> rows) {
    List<DataType> known = new ArrayList<>(Types.of(rows.get(0)));
    for (List<Expr> row : rows) {
      for (int i = 0; i < known.size(); i++) {
        known.set(i, Types.common(known.get(i), row.get(i).type(), "VALUES"));
      }
    }
    List<DataType> types = new ArrayList<>(known);
    for (List<Expr> row : rows) {
      for (int i = 0; i < types.size(); i++) {
        Expr value = row.get(i);
        row.set(
            i,
            Exprs.isNull(value)
                ? Types.settle(value, known.get(i))
                : Types.settleLike(value, known.get(i)));
        types.set(i, Types.common(types.get(i), row.get(i).type(), "VALUES"));
      }
    }
    return new Plan.Rows(types, rows);
  }
}
