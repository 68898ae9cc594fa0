package io.bennu.exec.expr;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import java.util.List;
import java.util.stream.Stream;

/** Chooses the kernel for an expression that has operands, some of which vary. */
final class Kernels {
  /** A condition is tested twice to find its value, which nesting would multiply. */
  private static final int DEEPEST_TESTED = 6;

  private Kernels() {}

  static Kernel.Factory compile(Expr expr) {
    if (expr instanceof Expr.Call cast
        && cast.operator() == Operator.CAST
        && onlyWidens(cast.operands().get(0).type(), cast.type())) {
      return Kernel.compile(cast.operands().get(0));
    }
    Kernel.Factory numbers = NumberKernels.compile(expr);
    if (numbers != null) {
      return numbers;
    }
    if (!(expr instanceof Expr.Call call)) {
      return StrictCalls.compile(expr);
    }
    return switch (call.operator()) {
      case CASE, COALESCE -> CaseKernel.compile(call);
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO, NEGATE, CONCAT, CAST ->
        StrictCalls.compile(call);
      default ->
        call.portable() && isShallow(call, DEEPEST_TESTED)
            ? truth(call)
            : BoxedKernel.compile(call);
    };
  }

  /** Whether every value of one type is a value of the other, stored in the same way. */
  private static boolean onlyWidens(DataType from, DataType to) {
    return from.equals(to)
        || (from.category() == to.category()
            && switch (to.category()) {
              case INTEGER -> to.minLong() <= from.minLong() && from.maxLong() <= to.maxLong();
              case FLOATING -> to.kind() == TypeKind.DOUBLE;
              case TEXT ->
                to.kind() == TypeKind.VARCHAR
                    && (to.precision() == 0
                        || (from.precision() > 0 && from.precision() <= to.precision()));
              case TEMPORAL -> to.equals(DataType.DATE) && from.storedAsLong();
              default -> false;
            });
  }

  private static boolean isShallow(Expr expr, int levels) {
    return levels > 0 && expr.operands().stream().allMatch(each -> isShallow(each, levels - 1));
  }

  /** A condition as a value: NULL where it is neither true nor false. */
  private static Kernel.Factory truth(Expr condition) {
    Condition.Factory ifTrue = Conditions.where(condition, true);
    Condition.Factory ifFalse = Conditions.where(condition, false);
    return CaseKernel.ofTests(
        List.of(ifTrue, ifFalse),
        Stream.of(true, false, null)
            .map(value -> Kernel.compile(new Expr.Literal(value, DataType.BOOLEAN)))
            .toList());
  }
}
