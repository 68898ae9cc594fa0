package io.bennu.planner.write;

import io.bennu.api.Lists;
import io.bennu.api.catalog.Sequence;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.Types;
import io.bennu.planner.function.SequenceCall;
import io.bennu.planner.rule.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Leaves every NEXT VALUE of a plan in a projection, where the driver draws it once for each row,
 * and lifts those projections above sorts and limits.
 */
public final class SequenceUse {
  /** CURRENT VALUE in a plan that draws none, where it is a constant and can narrow a scan. */
  private record Steady(SequenceCall call) implements Expr.RowFunction {
    @Override
    public Object apply(@Nullable Object[] arguments) {
      return call.apply(arguments);
    }
  }

  private SequenceUse() {}

  /** The sequence, if the expression is its CURRENT VALUE. */
  public static @Nullable Sequence read(Expr expr) {
    if (!(expr instanceof Expr.External call)) {
      return null;
    } else if (call.function() instanceof Steady steady) {
      return steady.call.sequence();
    }
    return call.function() instanceof SequenceCall use && use.kind() == SequenceCall.Kind.CURRENT
        ? use.sequence()
        : null;
  }

  /** The value, with each NEXT VALUE drawn only in the rows where the condition is true. */
  static Expr drawnOnlyIf(Expr condition, Expr value) {
    if (value instanceof Expr.External call && isDraw(call)) {
      Expr count = count(call).orElse(new Expr.Literal(1L, DataType.BIGINT));
      return new Expr.External(
          call.name(), call.function(), List.of(count, condition), call.type());
    }
    return value.mapOperands(operand -> drawnOnlyIf(condition, operand));
  }

  /** The n of a draw, if it has one. */
  public static Optional<Expr> count(Expr.External draw) {
    return draw.operands().stream().findFirst();
  }

  /** What is true in the rows that a draw is for. */
  public static Expr condition(Expr.External draw) {
    return draw.operands().size() > 1 ? draw.operands().get(1) : Exprs.TRUE;
  }

  private static boolean isDraw(Expr.External call) {
    return call.function() instanceof SequenceCall use && use.kind() == SequenceCall.Kind.NEXT;
  }

  static Plan steadied(Plan plan) {
    return plan.portable() || drawsBeneath(plan)
        ? plan
        : Plans.mapExpressions(plan, SequenceUse::steadied);
  }

  private static boolean drawsBeneath(Plan plan) {
    return drawsIn(plan.expressions()) || Lists.any(plan.inputs(), SequenceUse::drawsBeneath);
  }

  private static Expr steadied(Expr expr) {
    return expr instanceof Expr.External call && call.function() instanceof SequenceCall use
        ? new Expr.External(call.name(), new Steady(use), List.of(), call.type())
        : expr.mapOperands(SequenceUse::steadied);
  }

  /** The calls of NEXT VALUE in these expressions. */
  public static Stream<Expr.External> draws(List<Expr> expressions) {
    return expressions.stream()
        .filter(expr -> Exprs.calls(expr, SequenceCall.class))
        .flatMap(expr -> expr instanceof Expr.External call && isDraw(call)
            ? Stream.of(call)
            : draws(expr.operands()));
  }

  private static boolean drawsIn(List<Expr> expressions) {
    return Lists.any(
        expressions,
        expr -> (expr instanceof Expr.External call && isDraw(call)) || drawsIn(expr.operands()));
  }

  static Plan place(Plan plan) {
    return drawsBeneath(plan) ? lifted(plan) : plan;
  }

  private static Plan lifted(Plan original) {
    Plan plan = original.withInputs(Lists.map(original.inputs(), SequenceUse::lifted));
    if (drawsIn(plan.expressions()) && !(plan instanceof Plan.Project)) {
      if (!(plan instanceof Plan.Rows rows)) {
        throw misplaced();
      }
      return new Plan.Concat(Lists.map(rows.rows(), row -> oneRow(row, rows.types())));
    } else if (plan instanceof Plan.Unary unary
        && unary.input() instanceof Plan.Project below
        && drawsIn(below.expressions())) {
      if (plan instanceof Plan.Limit) {
        return new Plan.Project(plan.withInputs(List.of(below.input())), below.expressions());
      } else if (plan instanceof Plan.Sort sort) {
        return aboveSort(sort, below);
      } else if (plan instanceof Plan.Project above
          && Lists.all(above.expressions(), Expr.Field.class::isInstance)) {
        return new Plan.Project(
            below.input(),
            Lists.map(above.expressions(), field -> Selection.resolve(field, below.expressions())));
      }
    }
    return plan;
  }

  private static Plan oneRow(List<Expr> values, List<DataType> types) {
    return new Plan.Project(
        new Plan.Rows(List.of(DataType.BOOLEAN), List.of(List.of(Exprs.TRUE))),
        IntStream.range(0, types.size())
            .mapToObj(i -> Types.convert(values.get(i), types.get(i)))
            .toList());
  }

  private static Plan aboveSort(Plan.Sort sort, Plan.Project below) {
    List<Expr> columns = new ArrayList<>(Exprs.fields(below.input().types()));
    List<Expr> results = new ArrayList<>(below.expressions());
    List<Plan.SortKey> keys = new ArrayList<>();
    for (Plan.SortKey key : sort.keys()) {
      Expr value = below.expressions().get(key.field());
      if (drawsIn(List.of(value))) {
        return sort;
      }
      results.set(key.field(), new Expr.Field(columns.size(), value.type()));
      keys.add(new Plan.SortKey(columns.size(), key.descending(), key.nullsFirst()));
      columns.add(value);
    }
    return new Plan.Project(new Plan.Sort(new Plan.Project(below.input(), columns), keys), results);
  }

  private static BennuException misplaced() {
    return SqlError.INVALID_SQL.with(
        "NEXT VALUE FOR can stand in a select list, in VALUES or in SET, and not in a condition.");
  }
}
