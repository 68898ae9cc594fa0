package io.bennu.planner.bind;

import io.bennu.api.Lists;
import io.bennu.api.plan.Plan;
import io.bennu.parser.StatementSize;
import io.bennu.planner.expr.Exprs;
import java.util.List;
import java.util.function.Supplier;

/**
 * A query whose names are resolved. Each subquery is converted by itself.
 *
 * @param rows types it
 * @param selected the place among those rows' columns of each field
 */
record ConvertedQuery(List<String> fieldNames, Supplier<Plan> rows, List<Integer> selected) {
  List<String> labels() {
    return Lists.map(fieldNames, Source::label);
  }

  /** Types it. The columns that it reads of the queries around it must be bound by now. */
  Plan plan() {
    return StatementSize.inInnerQuery(this::selectedRows);
  }

  /** The same, for a query that is a part of another, and not a level below it. */
  Plan selectedRows() {
    Plan plan = rows.get();
    return new Plan.Project(plan, Lists.map(selected, Exprs.fields(plan.types())::get));
  }
}
