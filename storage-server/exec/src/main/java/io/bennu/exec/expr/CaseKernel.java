package io.bennu.exec.expr;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** CASE and COALESCE. Each branch sees only its own rows. */
final class CaseKernel implements Kernel {
  /** One for each result but the last. None for a COALESCE, whose results decide. */
  private final Condition[] conditions;

  private final Kernel[] results;
  private final BranchValues merged;

  /** Whether the last result is a literal that is not NULL, which can be laid under the others. */
  private final boolean endsInValue;

  private int[] selected = Buffers.NO_INTS;
  private int[] undecided = Buffers.NO_INTS;

  private CaseKernel(
      Condition[] conditions, Kernel[] results, BranchValues merged, boolean endsInValue) {
    this.endsInValue = endsInValue;
    this.conditions = conditions;
    this.results = results;
    this.merged = merged;
  }

  static Kernel.Factory compile(Expr.Call call) {
    DataType type = call.type();
    List<Expr> results = results(call);
    // A branch is not turned into text quite as CAST does it.
    if (type.category() == Category.TEXT
        && results.stream().anyMatch(result -> result.type().category() != Category.TEXT)) {
      return BoxedKernel.compile(call);
    }
    return of(
        tests(call),
        results.stream().map(result -> Kernel.compile(Exprs.cast(result, type))).toList(),
        type.storedAsLong() ? () -> new BranchValues.Longs(false) : BranchValues.Bytes::new,
        endsInValue(call));
  }

  /** For exact results. It gives a {@link ScaledVector}, as {@link ScaledLongs} does. */
  static Kernel.Factory ofScaled(Expr.Call call) {
    return of(
        tests(call),
        results(call).stream().map(ScaledLongs::of).toList(),
        () -> new BranchValues.Longs(true),
        endsInValue(call));
  }

  /** With one result more than tests, each stored as a long. */
  static Kernel.Factory ofTests(List<Condition.Factory> tests, List<Kernel.Factory> results) {
    return of(tests, results, () -> new BranchValues.Longs(false), false);
  }

  private static Kernel.Factory of(
      List<Condition.Factory> tests,
      List<Kernel.Factory> results,
      Supplier<BranchValues> merged,
      boolean endsInValue) {
    return bindings -> {
      Condition[] conditions = new Condition[tests.size()];
      Arrays.setAll(conditions, i -> tests.get(i).bindLazily(bindings));
      return new CaseKernel(
          conditions, Kernel.bindAll(results, bindings), merged.get(), endsInValue);
    };
  }

  /** Only where it surely fits the type, since no row may come to it. */
  private static boolean endsInValue(Expr.Call call) {
    return call.operands().get(call.operands().size() - 1) instanceof Expr.Literal last
        && last.value() != null
        && (last.type().equals(call.type())
            || (last.value().equals(0L) && call.type().kind().isNumeric()));
  }

  /** The operands that can be the call's value. */
  static List<Expr> results(Expr.Call call) {
    return operands(call, true).toList();
  }

  private static List<Condition.Factory> tests(Expr.Call call) {
    return operands(call, false).map(Condition::compile).toList();
  }

  private static Stream<Expr> operands(Expr.Call call, boolean results) {
    List<Expr> operands = call.operands();
    boolean coalesce = call.operator() == Operator.COALESCE;
    return IntStream.range(0, operands.size())
        .filter(i -> results == (coalesce || i % 2 == 1 || i == operands.size() - 1))
        .mapToObj(operands::get);
  }

  @Override
  public Vector evaluate(Batch rows) {
    selected = Buffers.fit(selected, rows.rowCount());
    undecided = Buffers.fit(undecided, rows.rowCount());
    Batch left = rows;
    for (int branch = 0; ; branch++) {
      Batch taken = branch < conditions.length ? conditions[branch].filter(left, selected) : left;
      if (taken.rowCount() == 0) {
        continue;
      }
      Vector values = results[branch].evaluate(taken);
      if (conditions.length == 0 && branch < results.length - 1) {
        taken = Batches.withoutNulls(taken, values, selected);
      }
      if (taken.rowCount() == rows.rowCount()) {
        return values;
      } else if (taken.rowCount() == 0) {
        continue;
      } else if (left.rowCount() == rows.rowCount()) {
        merged.start(rows.size());
        if (endsInValue) {
          merged.add(rows, results[results.length - 1].evaluate(rows));
        }
      }
      merged.add(taken, values);
      if (taken.rowCount() == left.rowCount() || (endsInValue && branch >= results.length - 2)) {
        return merged.vector();
      }
      left = Batches.without(left, taken, undecided);
    }
  }
}
