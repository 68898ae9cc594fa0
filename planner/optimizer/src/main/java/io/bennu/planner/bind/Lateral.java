package io.bennu.planner.bind;

import io.bennu.planner.calcite.OpaqueOperator;
import io.bennu.planner.expr.Exprs;

/**
 * Marks a join whose right side reads its left. It stands in the join's condition, and its operands
 * are the columns that are read.
 */
final class Lateral extends OpaqueOperator {
  private final OuterColumns columns;
  private final boolean unnests;

  /** {@code unnests} says that the right side is the plan of an {@link Unnesting}. */
  Lateral(OuterColumns columns, boolean unnests) {
    super("$LATERAL", true, operands -> Exprs.TRUE);
    this.columns = columns;
    this.unnests = unnests;
  }

  OuterColumns columns() {
    return columns;
  }

  boolean unnests() {
    return unnests;
  }
}
