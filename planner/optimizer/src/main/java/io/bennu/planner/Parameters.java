package io.bennu.planner;

import io.bennu.api.Lists;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.RowTimestamps;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.parser.Hints;
import io.bennu.planner.expr.ClockTimes;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.Types;
import io.bennu.planner.rule.Optimizer;
import io.bennu.planner.rule.Plans;
import io.bennu.planner.unnest.SubqueryValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The types of one statement's question marks, and the parameters that are derived from them. */
public final class Parameters {
  private final @Nullable DataType[] types;
  private final PlanningContext context;
  private final Hints hints;
  private final List<DerivedParameter> derived = new ArrayList<>();
  private final Map<Expr, Expr> standIns = new HashMap<>();

  public Parameters(int count, PlanningContext context, Hints hints) {
    this.types = new DataType[count];
    this.context = context;
    this.hints = hints;
  }

  /**
   * Notes the types of a plan's question marks, makes parameters of its constants that are not
   * portable, and then optimizes it.
   */
  public Plan optimize(Plan plan) {
    Plan hoisted = Plans.mapExpressions(plan, expr -> {
      note(expr);
      return expr.portable() ? expr : hoist(hoistSubqueries(expr));
    });
    return Optimizer.optimize(hoisted, context, hints);
  }

  /** If the expression is a question mark, says what users are told that it stands for. */
  public void expect(Expr expr, DataType type) {
    if (expr instanceof Expr.Parameter parameter
        && parameter.index() < types.length
        && types[parameter.index()] == null
        && !type.equals(Types.OPEN)) {
      types[parameter.index()] = type;
    }
  }

  public void note(Expr expr) {
    expect(expr, expr.type());
    if (Exprs.is(expr, Operator.CAST) && expr.type().category() != Category.TEMPORAL) {
      // A cast says more than its parameter's type does, except that TO_DATE takes text.
      expect(expr.operands().get(0), expr.type());
    }
    List<Expr> operands = expr.operands();
    for (int i = 0; i < operands.size(); i++) {
      note(operands.get(i));
    }
  }

  /** One that nothing has given a type is {@link Types#OPEN}. */
  public List<DataType> types() {
    return Lists.map(Arrays.asList(types), type -> type == null ? Types.OPEN : type);
  }

  public List<DerivedParameter> derived() {
    return List.copyOf(derived);
  }

  /** What a ROW_TIMESTAMP column gets if it is left out: the time of the write, in its zone. */
  public Expr writeTime(Column column) {
    DerivedParameter time = new DerivedParameter.WriteTime();
    if (!derived.contains(time)) {
      derived.add(time);
    }
    Expr millis = new Expr.Parameter(types.length + 1 + derived.indexOf(time), DataType.BIGINT);
    return Types.cast(
        column.type().category() == Category.TEMPORAL
            ? ClockTimes.inZone(Types.cast(millis, DataType.DATE), RowTimestamps.zone(column))
            : millis,
        column.type());
  }

  private Expr hoistSubqueries(Expr expr) {
    return expr instanceof Expr.External call && call.function() instanceof SubqueryValue subquery
        ? derive(expr, () -> new DerivedParameter.Queried(optimize(subquery.plan())))
        : expr.mapOperands(this::hoistSubqueries);
  }

  private Expr derive(Expr expr, Supplier<DerivedParameter> definition) {
    Expr parameter = standIns.get(expr);
    if (parameter == null) {
      // The definition may add parameters of its own, which must come first.
      derived.add(definition.get());
      parameter = new Expr.Parameter(types.length + derived.size(), expr.type());
      standIns.put(expr, parameter);
    }
    return parameter;
  }

  private Expr hoist(Expr expr) {
    if (expr.portable()) {
      return expr;
    } else if (Exprs.isConstant(expr)) {
      return derive(expr, () -> new DerivedParameter.Computed(expr));
    }
    // A branch that is not taken must raise no error, so it is not worked out beforehand.
    return Exprs.is(expr, Operator.CASE) || Exprs.is(expr, Operator.COALESCE)
        ? expr
        : expr.mapOperands(this::hoist);
  }
}
