package io.bennu.exec.expr;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.ValueOrder;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The conditions on boxed values, in three-valued logic. */
final class RowTests {
  /** A shorter IN list is quicker to walk than to look up. */
  private static final int LONG_LIST = 8;

  private RowTests() {}

  /** OR if a true operand decides it, AND if a false one does. */
  static RowExpr junction(RowExpr[] operands, boolean deciding) {
    return (bindings, rows, position) -> {
      boolean unknown = false;
      for (RowExpr operand : operands) {
        Object value = operand.evaluate(bindings, rows, position);
        if (value == null) {
          unknown = true;
        } else if ((Boolean) value == deciding) {
          return value;
        }
      }
      return unknown ? null : !deciding;
    };
  }

  static RowExpr comparison(Operator operator, Expr left, Expr right) {
    return RowCompiler.map(
        RowExpr.comparand(left),
        RowExpr.comparand(right),
        (a, b) -> operator.holds(ValueOrder.compare(a, left.type(), b, right.type())));
  }

  static RowExpr is(Expr operand, Predicate<@Nullable Object> test) {
    RowExpr value = RowExpr.comparand(operand);
    return (bindings, rows, position) -> test.test(value.evaluate(bindings, rows, position));
  }

  static RowExpr in(Expr.Call call) {
    List<Expr> operands = call.operands();
    DataType type = operands.get(0).type();
    RowExpr[] values = operands.stream().map(RowExpr::comparand).toArray(RowExpr[]::new);
    boolean indexed = operands.size() > LONG_LIST
        && !Exprs.isConstant(operands.get(0))
        && Exprs.testsAgainstConstants(call);
    Function<Bindings, Optional<ValueSet>> index =
        indexed ? ValueSet.of(call) : bindings -> Optional.empty();
    return (bindings, rows, position) -> {
      Object tested = values[0].evaluate(bindings, rows, position);
      if (tested == null) {
        return null;
      }
      Optional<ValueSet> set = index.apply(bindings);
      if (set.isPresent()) {
        return set.get().lookUp(type, tested);
      }
      boolean unknown = false;
      for (int i = 1; i < values.length; i++) {
        Object value = values[i].evaluate(bindings, rows, position);
        if (value == null) {
          unknown = true;
        } else if (ValueOrder.compare(tested, type, value, operands.get(i).type()) == 0) {
          return true;
        }
      }
      return unknown ? null : false;
    };
  }

  static RowExpr like(Expr.Call call) {
    RowExpr pattern = LikePattern.compile(call);

    return RowCompiler.map(
        RowExpr.comparand(call.operands().get(0)),
        Exprs.testsAgainstConstants(call) ? RowCompiler.oncePerRun(pattern) : pattern,
        (text, parsed) -> {
          byte[] bytes = ((String) text).getBytes(UTF_8);
          return ((LikePattern) parsed).test(bytes, 0, bytes.length);
        });
  }
}
