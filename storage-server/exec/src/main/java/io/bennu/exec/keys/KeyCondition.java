package io.bennu.exec.keys;

import io.bennu.api.Lists;
import io.bennu.api.error.BennuException;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.exec.expr.Bindings;
import io.bennu.exec.expr.Exprs;
import io.bennu.exec.expr.LikePattern;
import io.bennu.exec.expr.RowExpr;
import java.util.ArrayList;
import java.util.List;

/** A compiled key filter, which gives the set of keys for a run's parameters. Immutable. */
interface KeyCondition {
  KeyTree evaluate(Bindings bindings, TreeAlgebra algebra);

  static KeyCondition compile(Expr filter, List<PartSets> parts) {
    if (Exprs.isConstant(filter)) {
      RowExpr constant = RowExpr.of(filter);
      return (bindings, algebra) -> constant.evaluate(bindings) instanceof Boolean truth && truth
          ? KeyTree.ALL
          : KeyTree.NONE;
    } else if (Exprs.testsFieldInArray(filter)) {
      Expr.Field field = (Expr.Field) filter.operands().get(0);
      return inArray(parts.get(field.index()), filter.operands().get(1));
    }
    Expr.Call call = (Expr.Call) filter;
    Operator operator = call.operator();
    if (operator == Operator.AND || operator == Operator.OR) {
      return junction(Exprs.flatten(operator, call), parts, operator == Operator.OR);
    }
    List<Expr> operands = call.operands();
    PartSets part = parts.get(((Expr.Field) operands.get(0)).index());
    return switch (operator) {
      case IS_NULL -> (bindings, algebra) -> part.isNull();
      case IS_NOT_NULL -> (bindings, algebra) -> part.isNotNull();
      case IN ->
        combining(
            operands.stream()
                .skip(1)
                .map(value -> comparison(part, Operator.EQUAL, value))
                .toList(),
            true);
      case LIKE -> {
        RowExpr pattern = LikePattern.compile(call);
        yield (bindings, algebra) -> pattern.evaluate(bindings) instanceof LikePattern parsed
            ? part.like(parsed, algebra)
            : KeyTree.NONE;
      }
      default -> comparison(part, operator, operands.get(1));
    };
  }

  /** The OR of the terms if {@code union}, and else their AND. */
  static KeyCondition junction(List<Expr> terms, List<PartSets> parts, boolean union) {
    return terms.size() == 1
        ? compile(terms.get(0), parts)
        : combining(Lists.map(terms, term -> orAll(compile(term, parts))), union);
  }

  /** Another term may guard one whose constant fails, so only a row that reaches it reports it. */
  private static KeyCondition orAll(KeyCondition term) {
    return (bindings, algebra) -> {
      try {
        return term.evaluate(bindings, algebra);
      } catch (BennuException e) {
        algebra.markInexact();
        return KeyTree.ALL;
      }
    };
  }

  private static KeyCondition comparison(PartSets part, Operator operator, Expr operand) {
    RowExpr value = RowExpr.comparand(operand);
    return (bindings, algebra) ->
        part.compared(operator, value.evaluate(bindings), operand.type(), algebra);
  }

  private static KeyCondition inArray(PartSets part, Expr operand) {
    RowExpr array = RowExpr.of(operand);
    DataType type = operand.type().elementType();
    return (bindings, algebra) ->
        array.evaluate(bindings) instanceof List<?> values && !values.isEmpty()
            ? algebra.combineAll(
                values.stream()
                    .map(value -> part.compared(Operator.EQUAL, value, type, algebra))
                    .toList(),
                true)
            : KeyTree.NONE;
  }

  private static KeyCondition combining(List<KeyCondition> terms, boolean union) {
    if (terms.size() == 1) {
      return terms.get(0);
    }
    return (bindings, algebra) -> {
      List<KeyTree> trees = new ArrayList<>(terms.size());
      for (KeyCondition term : terms) {
        trees.add(term.evaluate(bindings, algebra));
      }
      return algebra.combineAll(trees, union);
    };
  }
}
