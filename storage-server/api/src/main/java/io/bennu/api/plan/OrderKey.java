package io.bennu.api.plan;

import java.util.function.UnaryOperator;

/** One term of the ORDER BY of a window or of an aggregate, over the node's input. */
public record OrderKey(Expr value, boolean descending, boolean nullsFirst) {
  public OrderKey mapExpressions(UnaryOperator<Expr> mapper) {
    return new OrderKey(mapper.apply(value), descending, nullsFirst);
  }
}
