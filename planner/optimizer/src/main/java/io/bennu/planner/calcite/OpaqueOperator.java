package io.bennu.planner.calcite;

import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.Operators;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperandCountRange;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.type.SqlOperandCountRanges;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/**
 * An operator, function or value that Calcite carries but does not look into. So Calcite never
 * pads, rounds, casts or folds it under rules that are not Phoenix's. Calcite takes operators with
 * the same name to be equal.
 */
public class OpaqueOperator extends SqlFunction {
  /** The AND of any number of operands. It stands wherever Calcite wants a condition. */
  public static final OpaqueOperator ALL_TRUE =
      new OpaqueOperator("$ALL_TRUE", true, x -> Operators.build(SqlKind.AND, x));

  private final boolean stable;
  private final Operators.Builder builder;

  /** {@code stable} is false for one that holds a {@link Exprs.Volatile} function. */
  public OpaqueOperator(String name, boolean stable, Operators.Builder builder) {
    super(name, SqlKind.OTHER_FUNCTION, null, null, null, SqlFunctionCategory.SYSTEM);
    this.stable = stable;
    this.builder = builder;
  }

  public Operators.Builder builder() {
    return builder;
  }

  RelDataType type() {
    return equals(ALL_TRUE) ? CalciteTypes.CONDITION : CalciteTypes.VALUE;
  }

  @Override
  public boolean isDeterministic() {
    return stable;
  }

  /** This takes the place of an argument to the constructor, which would load Calcite's types. */
  @Override
  public RelDataType inferReturnType(SqlOperatorBinding binding) {
    return type();
  }

  @Override
  public SqlOperandCountRange getOperandCountRange() {
    return SqlOperandCountRanges.any();
  }

  @Override
  public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
    for (SqlNode operand : call.getOperandList()) {
      validator.deriveType(scope, operand);
    }
    return type();
  }

  /** An operator that may leave any operand but its first unread. */
  public static final class Choice extends OpaqueOperator {
    public Choice(String name, Operators.Builder builder) {
      super(name, true, builder);
    }
  }
}
