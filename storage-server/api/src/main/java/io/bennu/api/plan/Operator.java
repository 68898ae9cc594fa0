package io.bennu.api.plan;

import io.bennu.api.type.Values;

/**
 * The operators that have kernels. A NULL operand gives NULL unless stated otherwise. The operands
 * after a deciding one in AND, OR, CASE and COALESCE raise no errors for that row.
 */
public enum Operator {
  /** Two or more BOOLEAN operands, in three-valued logic. */
  AND,
  OR,
  NOT,
  /**
   * The six comparisons take operands of one family (boolean, numeric, text, binary, temporal,
   * UUID, or arrays of one of these) and any types within it, and need no casts. Exact numbers and
   * times compare exactly; an exact number is first rounded to the type of a FLOAT or DOUBLE that
   * it meets. If either side is a CHAR, trailing spaces on both are ignored.
   */
  EQUAL,
  NOT_EQUAL,
  LESS,
  LESS_OR_EQUAL,
  GREATER,
  GREATER_OR_EQUAL,
  /** The OR of the first operand being EQUAL to each other one. Those are {@link Expr#scalar}. */
  IN,
  /** Never NULL, like IS_NOT_NULL, IS_TRUE and IS_FALSE. */
  IS_NULL,
  IS_NOT_NULL,
  IS_TRUE,
  IS_FALSE,
  /** Text, a pattern and an escape character (empty for none). */
  LIKE,
  /**
   * Arithmetic takes numeric operands of any types and works in the call's type: BIGINT, DOUBLE or
   * a DECIMAL. Overflow and division by zero are errors. BIGINT division truncates.
   */
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  MODULO,
  NEGATE,
  /** Condition and result pairs, then the ELSE result. Results are cast to the call's type. */
  CASE,
  /** The first operand that is not NULL, cast to the call's type. */
  COALESCE,
  /**
   * Joins the {@link Values#toJoinedText} of its operands, skipping NULLs. NULL if all are NULL.
   */
  CONCAT,
  /** {@link Values#cast} of one operand to the call's type. */
  CAST;

  public boolean isComparison() {
    return switch (this) {
      case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL -> true;
      default -> false;
    };
  }

  /** Whether the comparison is true of two values that compare as {@code order}. */
  public boolean holds(int order) {
    return switch (this) {
      case EQUAL -> order == 0;
      case NOT_EQUAL -> order != 0;
      case LESS -> order < 0;
      case LESS_OR_EQUAL -> order <= 0;
      case GREATER -> order > 0;
      case GREATER_OR_EQUAL -> order >= 0;
      default -> throw new IllegalArgumentException(this + " is not a comparison");
    };
  }

  /** The comparison that says the same with its operands swapped. */
  public Operator mirror() {
    return switch (this) {
      case LESS -> GREATER;
      case LESS_OR_EQUAL -> GREATER_OR_EQUAL;
      case GREATER -> LESS;
      case GREATER_OR_EQUAL -> LESS_OR_EQUAL;
      default -> this;
    };
  }
}
