package io.bennu.planner.bind;

import io.bennu.api.plan.Expr;
import java.util.BitSet;
import java.util.List;
import org.apache.calcite.sql.SqlOperator;

/** An expression whose names are resolved, but which has no types yet. */
sealed interface Term {
  default List<Term> operands() {
    return List.of();
  }

  /** Adds the fields that it reads. */
  default BitSet fields(BitSet read) {
    if (this instanceof Field field) {
      read.set(field.index);
    }
    operands().forEach(operand -> operand.fields(read));
    return read;
  }

  /** A column of the input, counted from 0. */
  record Field(int index) implements Term {}

  /**
   * A value that is no {@link OpaqueOperator}, as Calcite adds one where it has nothing to select.
   */
  record Value(Expr value) implements Term {}

  /** Of an {@link OpaqueOperator} or an aggregate, but for the few calls that Calcite adds. */
  record Call(SqlOperator operator, List<Term> operands) implements Term {}
}
