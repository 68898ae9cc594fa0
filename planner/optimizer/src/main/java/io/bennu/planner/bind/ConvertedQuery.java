package io.bennu.planner.bind;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.planner.expr.Exprs;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelRoot;

/** A query that Calcite has validated and converted. Each subquery is converted by itself. */
record ConvertedQuery(RelRoot root, Sources sources) {
  List<String> labels() {
    return root.validatedRowType.getFieldNames().stream().map(Source::label).toList();
  }

  /** Types it. The columns that it reads of the queries around it must be bound by now. */
  Plan plan() {
    Plan plan = new RelTranslator(sources).translate(root.rel);
    List<Expr> columns = Exprs.fields(plan.types());
    return new Plan.Project(
        plan, root.fields.stream().map(Map.Entry::getKey).map(columns::get).toList());
  }
}
