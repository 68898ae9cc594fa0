package io.bennu.exec.expr;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.api.type.ValueOrder;
import io.bennu.functions.Library;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which exact expressions can be computed in longs, going by their form. */
final class ExactForms {
  private ExactForms() {}

  static boolean isExact(Expr expr) {
    return expr.type().category() == Category.INTEGER || expr.type().category() == Category.DECIMAL;
  }

  /** Whether {@link ScaledLongs} works the expression out, rather than read its stored values. */
  static boolean computes(Expr expr) {
    if (!isExact(expr) || expr.operands().isEmpty() || expr instanceof Expr.External) {
      return false;
    } else if (expr instanceof Expr.Function function) {
      return digits(function) != null && Library.bind(function).rounding() != null;
    }
    Expr.Call call = (Expr.Call) expr;
    List<Expr> operands = call.operands();
    boolean whole = call.type().category() == Category.INTEGER;
    return switch (call.operator()) {
      case CAST ->
        isExact(operands.get(0))
            || operands.get(0).type().category() == Category.TEXT
            || (isFloating(operands.get(0)) && (whole || call.type().precision() > 0));
      case CASE, COALESCE ->
        !call.type().storedAsLong()
            && CaseKernel.results(call).stream().allMatch(ExactForms::isExact);
      default ->
        operands.stream()
                .allMatch(
                    each -> whole ? each.type().category() == Category.INTEGER : isExact(each))
            && !isEndless(call);
    };
  }

  /** Whether it is a quotient that is not rounded, or arithmetic on one: too long for a long. */
  static boolean isEndless(Expr expr) {
    if (expr.type().category() != Category.DECIMAL || Exprs.isConstant(expr)) {
      return false;
    }
    if (!(expr instanceof Expr.Call call)) {
      return expr instanceof Expr.Function function && function.name().equals("DAYS_BETWEEN");
    }
    return (call.operator() == Operator.DIVIDE && reciprocal(call.operands().get(1)) == null)
        || (call.operator() != Operator.CAST
            && call.operands().stream().anyMatch(ExactForms::isEndless));
  }

  static boolean isFloating(Expr expr) {
    return expr.type().category() == Category.FLOATING;
  }

  /** How many digits a function would round to, if that is written out and few. */
  static @Nullable Integer digits(Expr function) {
    if (function.operands().size() == 1) {
      return 0;
    }
    return function.operands().get(1) instanceof Expr.Literal literal
            && literal.value() instanceof Long digits
            && digits == digits.byteValue()
        ? digits.intValue()
        : null;
  }

  /** Null unless the divisor is a literal such as 100 or 8, whose reciprocal has an end. */
  static @Nullable Expr reciprocal(Expr divisor) {
    if (!(divisor instanceof Expr.Literal literal
        && isExact(literal)
        && literal.value() instanceof Number number)) {
      return null;
    }
    try {
      return new Expr.Literal(BigDecimal.ONE.divide(ValueOrder.exact(number)), DataType.DECIMAL);
    } catch (ArithmeticException endless) {
      return null;
    }
  }
}
