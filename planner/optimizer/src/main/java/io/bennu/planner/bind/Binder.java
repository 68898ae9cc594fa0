package io.bennu.planner.bind;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.parser.SqlText;
import io.bennu.planner.PlanningContext;
import io.bennu.planner.expr.Exprs;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlNode;

/** Binds the queries and expressions of one statement. */
public final class Binder {
  private final SqlText text;
  private final int parameterCount;
  private final PlanningContext context;

  /** A plan, and a label for each of its columns. A column may still have an open type. */
  public record Bound(Plan plan, List<String> labels) {}

  public Binder(SqlText text, int parameterCount, PlanningContext context) {
    this.text = text;
    this.parameterCount = parameterCount;
    this.context = context;
  }

  public Bound query(SqlNode query) {
    return bind(query, false);
  }

  /** For a caller that wants only the result, and so no scan's unnamed columns. */
  public Bound result(SqlNode query) {
    return bind(query, true);
  }

  private Bound bind(SqlNode query, boolean narrow) {
    ConvertedQuery converted = rewriter().convert(query, Scope.outermost(text), narrow);
    return new Bound(converted.plan(), converted.labels());
  }

  /** Types expressions that read no column, without Calcite. Empty if one holds a subquery. */
  public Optional<List<Expr>> values(List<SqlNode> expressions) {
    return rewriter().expressions().values(expressions, Scope.outermost(text));
  }

  /** Types an expression of DDL, which has the same value at all times. */
  public Expr constant(SqlNode expression) {
    return values(List.of(expression))
        .map(values -> values.get(0))
        .filter(value -> Exprs.isStable(value) && !hasParameter(value))
        .orElseThrow(() -> SqlError.UNSUPPORTED.with("The value" + text.at(expression)
            + " must be a constant. A parameter, a subquery or NOW() is not supported there."));
  }

  private QueryRewriter rewriter() {
    return new QueryRewriter(text, parameterCount, context, new Sources(context, parameterCount));
  }

  private static boolean hasParameter(Expr expr) {
    return expr instanceof Expr.Parameter
        || expr.operands().stream().anyMatch(Binder::hasParameter);
  }

  /** Whether a call of this name is always one of an aggregate or a window function. */
  public static boolean isSetFunction(String name) {
    return AggregateForm.isAggregate(name)
        || WindowForm.needsWindow(name)
        || ExpressionRewriter.isGrouping(name);
  }
}
