package io.bennu.api.plan;

import io.bennu.api.catalog.RowExpression;
import io.bennu.api.type.DataType;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds conditions, and takes them apart. */
public final class Conditions {
  private Conditions() {}

  public static Expr test(Operator operator, Expr... operands) {
    return new Expr.Call(operator, List.of(operands), DataType.BOOLEAN);
  }

  public static Expr and(List<Expr> terms) {
    return joined(Operator.AND, terms);
  }

  public static Expr or(List<Expr> terms) {
    return joined(Operator.OR, terms);
  }

  private static Expr joined(Operator operator, List<Expr> terms) {
    if (terms.isEmpty()) {
      return new Expr.Literal(operator == Operator.AND, DataType.BOOLEAN);
    }
    return terms.size() == 1 ? terms.get(0) : new Expr.Call(operator, terms, DataType.BOOLEAN);
  }

  /** Those that it is the AND of. */
  public static Stream<Expr> terms(Expr condition) {
    return operands(Operator.AND, condition);
  }

  private static Stream<Expr> operands(Operator operator, Expr condition) {
    return condition instanceof Expr.Call call && call.operator() == operator
        ? call.operands().stream().flatMap(operand -> operands(operator, operand))
        : Stream.of(condition);
  }

  public static List<Integer> fields(Expr expr) {
    return new RowExpression("", expr).columnIds();
  }

  /** Whether a key filter names whole keys only, of so many parts. */
  public static boolean listsKeys(@Nullable Expr keyFilter, int parts) {
    return keyFilter != null
        && operands(Operator.OR, keyFilter)
            .allMatch(
                key -> terms(key).flatMap(Conditions::fixedPart).distinct().count() == parts);
  }

  private static Stream<Integer> fixedPart(Expr term) {
    return term instanceof Expr.Call call
            && (call.operator() == Operator.IS_NULL
                || (call.operator() == Operator.EQUAL && call.operands().get(1).scalar()))
            && call.operands().get(0) instanceof Expr.Field part
        ? Stream.of(part.index())
        : Stream.empty();
  }
}
