package io.bennu.exec.expr;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** CASE and COALESCE with a result stored as a long. Each branch sees only its own rows. */
final class CaseKernel implements Kernel {
  private final Condition[] conditions;
  private final Kernel[] results;
  private long[] values = Buffers.NO_LONGS;
  private boolean[] nulls = Buffers.NO_FLAGS;
  private int[] selected = Buffers.NO_INTS;
  private int[] undecided = Buffers.NO_INTS;

  private CaseKernel(Condition[] conditions, Kernel[] results) {
    this.conditions = conditions;
    this.results = results;
  }

  /** Null for a COALESCE whose operands are not cheap enough to evaluate twice. */
  static Kernel.@Nullable Factory compile(Expr.Call call) {
    return compile(
        call,
        () -> results(call).stream()
            .map(branch -> Kernel.compile(Exprs.cast(branch, call.type())))
            .toList());
  }

  /** The operands that can be the call's value. */
  static List<Expr> results(Expr.Call call) {
    List<Expr> operands = call.operands();
    return IntStream.range(0, operands.size())
        .filter(i -> call.operator() == Operator.COALESCE || i % 2 == 1 || i == operands.size() - 1)
        .mapToObj(operands::get)
        .toList();
  }

  /** With a kernel of longs for each of the {@link #results}. */
  static Kernel.@Nullable Factory compile(Expr.Call call, Supplier<List<Kernel.Factory>> branches) {
    List<Expr> operands = call.operands();
    List<Condition.Factory> tests = new ArrayList<>();
    boolean coalesce = call.operator() == Operator.COALESCE;
    for (int i = 0; i + 1 < operands.size(); i += coalesce ? 1 : 2) {
      Expr operand = operands.get(i);
      if (coalesce && !(operand instanceof Expr.Field)) {
        return null;
      }
      Expr notNull = new Expr.Call(Operator.IS_NOT_NULL, List.of(operand), DataType.BOOLEAN);
      tests.add(Condition.compile(coalesce ? notNull : operand));
    }
    List<Kernel.Factory> results = branches.get();
    return bindings -> new CaseKernel(
        tests.stream().map(test -> test.bindLazily(bindings)).toArray(Condition[]::new),
        Kernel.bindAll(results, bindings));
  }

  @Override
  public Vector evaluate(Batch rows) {
    values = Buffers.fit(values, rows.size());
    nulls = Buffers.fit(nulls, rows.size());
    selected = Buffers.fit(selected, rows.rowCount());
    undecided = Buffers.fit(undecided, rows.rowCount());
    boolean anyNull = false;
    Batch left = rows;
    for (int branch = 0; left.rowCount() > 0; branch++) {
      Batch taken = branch < conditions.length ? conditions[branch].filter(left, selected) : left;
      if (taken.rowCount() > 0) {
        anyNull |= copy((LongVector) results[branch].evaluate(taken), taken);
      }
      if (taken.rowCount() == left.rowCount()) {
        break;
      }
      left = Batches.without(left, taken, undecided);
    }
    return new LongVector(values, anyNull ? nulls : null);
  }

  private boolean copy(LongVector result, Batch taken) {
    int[] positions = Batches.positions(taken);
    for (int row = 0; row < taken.rowCount(); row++) {
      int position = positions[row];
      values[position] = result.values()[position];
      nulls[position] = result.isNull(position);
    }
    return result.nulls() != null;
  }
}
