package io.bennu.planner.unnest;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Plan.JoinType;
import io.bennu.api.plan.Unnest;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.Types;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Joins rows to a subquery that reads them. The result has their columns, then the subquery's. */
final class LateralJoin {
  private final Outer outer;
  private final Plan rows;
  private final int width;
  private final Function<Plan, Domain> domains;

  LateralJoin(Outer outer, Plan rows, Function<Plan, Domain> domains) {
    this.outer = outer;
    this.rows = rows;
    this.width = rows.types().size();
    this.domains = domains;
  }

  /** The operators that work row by row are applied to the joined rows. */
  Plan inner(Plan subquery) {
    if (subquery instanceof Plan.Rows one && one.rows().size() == 1) {
      List<Expr> row = one.rows().get(0);
      return append(
          rows,
          IntStream.range(0, row.size())
              .mapToObj(i -> Types.convert(row.get(i), one.types().get(i)))
              .toList());
    } else if (!outer.isReadBy(subquery)) {
      return new Plan.Join(JoinType.INNER, rows, subquery, List.of(), null);
    } else if (!(subquery instanceof Plan.Project
        || subquery instanceof Plan.Filter
        || subquery instanceof Unnest)) {
      return throughDomain(JoinType.INNER, subquery);
    }
    Plan input = inner(subquery.inputs().get(0));
    Plan bound = subquery.mapExpressions(expr -> outer.bindAfter(width, expr));
    return bound instanceof Plan.Project
        ? append(input, bound.expressions())
        : bound.withInputs(List.of(input));
  }

  Plan left(Plan subquery) {
    // A computed column must not be computed for a row without a partner.
    return Flat.of(subquery, outer)
        .filter(flat -> flat.columns().stream().allMatch(Expr.Field.class::isInstance))
        .map(flat -> append(flat.joinTo(rows, JoinType.LEFT), flat.columnsAfter(width)))
        .orElseGet(() -> throughDomain(JoinType.LEFT, subquery));
  }

  private Plan throughDomain(JoinType type, Plan subquery) {
    Domain domain = domains.apply(subquery);
    Plan joined = domain.attach(type, rows, domain.carry(subquery));
    return new Plan.Project(
        joined, Exprs.fields(joined.types()).subList(0, width + subquery.types().size()));
  }

  /** The rows' own columns in the input, and then these. */
  private Plan append(Plan input, List<Expr> columns) {
    return new Plan.Project(
        input,
        Stream.concat(Exprs.fields(rows.types()).stream(), columns.stream()).toList());
  }
}
