package io.bennu.planner.calcite;

import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.Operators;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/**
 * An operator, function or value that Calcite carries but does not look into. So Calcite never
 * pads, rounds, casts or folds it under rules that are not Phoenix's. Calcite takes operators with
 * the same name to be equal.
 */
public class OpaqueOperator extends SqlFunction {
  /** The AND of any number of operands. It stands wherever Calcite wants a condition. */
  public static final OpaqueOperator ALL_TRUE = new OpaqueOperator(
      "$ALL_TRUE", CalciteTypes.CONDITION, true, x -> Operators.build(SqlKind.AND, x));

  private final RelDataType type;
  private final boolean stable;
  private final Operators.Builder builder;

  /** {@code stable} is false for one that holds a {@link Exprs.Volatile} function. */
  public OpaqueOperator(String name, boolean stable, Operators.Builder builder) {
    this(name, CalciteTypes.VALUE, stable, builder);
  }

  private OpaqueOperator(String name, RelDataType type, boolean stable, Operators.Builder builder) {
    super(
        name,
        SqlKind.OTHER_FUNCTION,
        ReturnTypes.explicit(type),
        null,
        OperandTypes.VARIADIC,
        SqlFunctionCategory.SYSTEM);
    this.type = type;
    this.stable = stable;
    this.builder = builder;
  }

  public Operators.Builder builder() {
    return builder;
  }

  RelDataType type() {
    return type;
  }

  @Override
  public boolean isDeterministic() {
    return stable;
  }

  @Override
  public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
    for (SqlNode operand : call.getOperandList()) {
      validator.deriveType(scope, operand);
    }
    return type;
  }

  /** An operator that may leave any operand but its first unread. */
  public static final class Choice extends OpaqueOperator {
    public Choice(String name, Operators.Builder builder) {
      super(name, true, builder);
    }
  }
}
