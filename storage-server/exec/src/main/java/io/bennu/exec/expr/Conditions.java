package io.bennu.exec.expr;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.exec.batch.Batches;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Compiles conditions. Each finds the rows with one wanted truth value, so NOT costs nothing. */
final class Conditions {
  private static final Condition NEVER = (rows, out) -> 0;
  private static final Condition ALWAYS = (rows, out) -> rows.rowCount();

  private static final Expr ZERO = new Expr.Literal(0L, DataType.BIGINT);

  private Conditions() {}

  static Condition.Factory where(Expr expr, boolean wanted) {
    if (Exprs.isConstant(expr)) {
      RowExpr constant = RowExpr.of(expr);
      return bindings ->
          constant.evaluate(bindings) instanceof Boolean truth && truth == wanted ? ALWAYS : NEVER;
    }
    if (expr instanceof Expr.Function any
        && any.name().equals("EQUAL_ANY")
        && Exprs.testsAgainstConstants(any)) {
      return inArray(any.operands().get(0), any.operands().get(1), wanted);
    }
    if (!(expr instanceof Expr.Call original)) {
      return byValue(Kernel.compile(expr), wanted);
    }
    Expr.Call call = Exprs.constantLast(original);
    Expr first = call.operands().get(0);
    return switch (call.operator()) {
      case AND -> junction(Exprs.flatten(Operator.AND, call), wanted, wanted);
      case OR -> junction(Exprs.alternatives(call), wanted, !wanted);
      case NOT -> where(first, !wanted);
      case IS_TRUE, IS_FALSE -> {
        Condition.Factory is = where(first, call.operator() == Operator.IS_TRUE);
        yield wanted ? is : bindings -> new Junctions.Others(is.bind(bindings));
      }
      case IS_NULL, IS_NOT_NULL -> nullness(first, wanted == (call.operator() == Operator.IS_NULL));
      case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL ->
        Exprs.testsAgainstConstants(call) ? withConstant(call, wanted) : pairwise(call, wanted);
      case IN -> Exprs.testsAgainstConstants(call) ? in(call, wanted) : byRow(call, wanted);
      case LIKE -> Exprs.testsAgainstConstants(call) ? like(call, wanted) : byRow(call, wanted);
      default -> byValue(Kernel.compile(call), wanted);
    };
  }

  private static Condition.Factory junction(List<Expr> terms, boolean wanted, boolean needsAll) {
    List<Condition.Factory> factories = new ArrayList<>();
    int next = 0;
    while (next < terms.size()) {
      Expr term = terms.get(next++);
      Condition.Factory between =
          wanted && needsAll && next < terms.size() ? Between.of(term, terms.get(next)) : null;
      factories.add(between == null ? where(term, wanted) : between);
      next += between == null ? 0 : 1;
    }
    boolean[] plain = new boolean[terms.size()];
    for (int i = 0; !needsAll && i < plain.length; i++) {
      plain[i] = isPlain(terms.get(i));
    }
    return bindings -> {
      Condition[] parts = new Condition[factories.size()];
      Arrays.setAll(parts, i -> factories.get(i).bindLazily(bindings));
      return needsAll ? new Junctions.All(parts) : new Junctions.Any(parts, plain);
    };
  }

  private static boolean isPlain(Expr term) {
    return term instanceof Expr.Call call
        && call.operator().isComparison()
        && call.operands().get(0) instanceof Expr.Field field
        && field.type().storedAsLong()
        && Exprs.isValue(call.operands().get(1));
  }

  private static Condition.Factory byRow(Expr.Call call, boolean wanted) {
    boolean strict = call.operator() != Operator.IN || Exprs.testsAgainstConstants(call);
    return byValue(strict ? StrictCalls.compile(call) : BoxedKernel.compile(call), wanted);
  }

  private static Condition.Factory byValue(Kernel.Factory truth, boolean wanted) {
    return bindings -> Selectors.inRange(truth.bind(bindings), 1, 1, wanted);
  }

  private static Condition.Factory nullness(Expr operand, boolean wanted) {
    Kernel.Factory values = Kernel.compile(operand);
    return bindings -> {
      Kernel kernel = values.bind(bindings);
      return (rows, out) -> {
        boolean[] nulls = kernel.evaluate(rows).nulls();
        if (nulls == null) {
          return wanted ? 0 : rows.rowCount();
        }
        return Batches.flagged(rows, nulls, wanted, out);
      };
    };
  }

  private static Condition.Factory withConstant(Expr.Call call, boolean wanted) {
    Expr tested = call.operands().get(0);
    Expr bound = call.operands().get(1);
    Kernel.Factory values = Kernel.compile(tested);
    RowExpr constant = RowExpr.comparand(bound);
    boolean unequal = call.operator() == Operator.NOT_EQUAL;
    Operator operator = unequal ? Operator.EQUAL : call.operator();
    boolean inside = wanted != unequal;
    return bindings -> {
      Object value = constant.evaluate(bindings);
      if (value == null) {
        return NEVER;
      }
      StoredRange range = StoredRange.of(tested.type(), operator, value, bound.type());
      if (range == null) {
        return byRow(call, wanted).bind(bindings);
      }
      Kernel kernel = values.bind(bindings);
      if (range instanceof StoredRange.Slices slices) {
        return Selectors.inRange(kernel, tested.type(), slices, inside);
      }
      StoredRange.Longs longs = (StoredRange.Longs) range;
      if (longs.isEmpty()) {
        return inside
            ? NEVER
            : (rows, out) ->
                Batches.withoutNulls(rows, kernel.evaluate(rows), out).rowCount();
      }
      return Selectors.inRange(kernel, longs.min(), longs.max(), inside);
    };
  }

  private static Condition.Factory pairwise(Expr.Call call, boolean wanted) {
    Expr left = call.operands().get(0);
    Expr right = call.operands().get(1);
    if (!Comparisons.sameStoredForm(left.type(), right.type())) {
      return ofOtherForms(call, wanted);
    }
    Kernel.Factory lefts = Kernel.compile(left);
    Kernel.Factory rights = Kernel.compile(right);
    return bindings ->
        Selectors.comparing(lefts.bind(bindings), call.operator(), rights.bind(bindings), wanted);
  }

  /** Brings the operands of a comparison to one form. */
  private static Condition.Factory ofOtherForms(Expr.Call call, boolean wanted) {
    Expr left = call.operands().get(0);
    Expr right = call.operands().get(1);
    if (left.type().category() == Category.TEMPORAL) {
      return pairwise(
          (Expr.Call) call.mapOperands(each -> Exprs.cast(each, DataType.TIMESTAMP)), wanted);
    }
    Kernel.Factory order;
    if (ExactForms.isExact(left) && ExactForms.isExact(right)) {
      order = NumberKernels.holding(
          call.operator(), ScaledLongs.difference(left, right), Kernel.compile(ZERO));
    } else if (left.type().kind() == TypeKind.DOUBLE || right.type().kind() == TypeKind.DOUBLE) {
      order = NumberKernels.holding(
          call.operator(), NumberKernels.asDoubles(left), NumberKernels.asDoubles(right));
    } else {
      return byRow(call, wanted);
    }
    return byValue(Fallback.toBoxed(order, call), wanted);
  }

  private static Condition.Factory in(Expr.Call call, boolean wanted) {
    Expr tested = call.operands().get(0);
    Kernel.Factory values = Kernel.compile(tested);
    Function<Bindings, Optional<ValueSet>> sets = ValueSet.of(call);
    return bindings -> {
      ValueSet set = sets.apply(bindings).orElse(null);
      if (set == null) {
        return byRow(call, wanted).bind(bindings);
      } else if (!wanted && set.hasNull()) {
        return NEVER;
      }
      return tested.type().storedAsLong()
          ? Selectors.inSet(values.bind(bindings), set, wanted)
          : Selectors.passing(values.bind(bindings), set, wanted);
    };
  }

  /** Makes an IN list of a constant array, so that a row costs one look-up however long it is. */
  private static Condition.Factory inArray(Expr tested, Expr array, boolean wanted) {
    RowExpr constant = RowExpr.of(array);
    Function<Bindings, Condition.Factory> listed = Bindings.once(bindings -> {
      if (!(constant.evaluate(bindings) instanceof List<?> elements)) {
        return unused -> NEVER;
      } else if (elements.isEmpty()) {
        return unused -> wanted ? NEVER : ALWAYS;
      }
      List<Expr> operands = new ArrayList<>(List.of(tested));
      elements.forEach(each -> operands.add(new Expr.Literal(each, array.type().elementType())));
      return in(new Expr.Call(Operator.IN, operands, DataType.BOOLEAN), wanted);
    });
    return bindings -> listed.apply(bindings).bind(bindings);
  }

  private static Condition.Factory like(Expr.Call call, boolean wanted) {
    Kernel.Factory texts = Kernel.compile(call.operands().get(0));
    RowExpr pattern = LikePattern.compile(call);
    return bindings -> pattern.evaluate(bindings) instanceof LikePattern parsed
        ? Selectors.passing(texts.bind(bindings), parsed, wanted)
        : NEVER;
  }
}
