package io.bennu.planner;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;

/**
 * A value that the caller works out at each execution and appends to the parameters, so that a
 * store can use it as it would a literal. It may read the parameters before it.
 */
public sealed interface DerivedParameter {
  /** A scalar expression that only the driver can compute. */
  record Computed(Expr expression) implements DerivedParameter {}

  /** The time of the write, in epoch milliseconds. It is there for VALUES too. */
  record WriteTime() implements DerivedParameter {}

  /** A plan of one row and one column, to be read in the statement's snapshot. */
  record Queried(Plan plan) implements DerivedParameter {}
}
