package io.bennu.planner.expr;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.api.type.Values;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** The values and types of literals. */
public final class Literals {
  public static final Expr NULL = new Expr.Literal(null, Types.OPEN);

  private Literals() {}

  /** The canonical value of a number. One written with an exponent is not exact. */
  public static Object number(BigDecimal number, boolean exact) {
    if (!exact) {
      double value = number.doubleValue();
      if (Double.isInfinite(value)) {
        throw SqlError.OUT_OF_RANGE.with(number + " is out of range for DOUBLE.");
      }
      return value;
    }
    if (number.scale() == 0 && number.unscaledValue().bitLength() < Long.SIZE) {
      return number.longValue();
    }
    return number;
  }

  /** A literal for a canonical value that is not temporal, in the narrowest usual type. */
  public static Expr of(@Nullable Object value) {
    if (value == null) {
      return NULL;
    } else if (value instanceof Long number) {
      boolean small = number >= Integer.MIN_VALUE && number <= Integer.MAX_VALUE;
      return new Expr.Literal(value, small ? DataType.INTEGER : DataType.BIGINT);
    } else if (value instanceof BigDecimal number) {
      DataType type = Types.decimal(Math.max(number.precision(), number.scale()), number.scale());
      return new Expr.Literal(Values.assign(type, number), type);
    } else if (value instanceof Double) {
      return new Expr.Literal(value, DataType.DOUBLE);
    } else if (value instanceof Boolean) {
      return new Expr.Literal(value, DataType.BOOLEAN);
    }
    DataType type = value instanceof byte[] ? DataType.VARBINARY : DataType.VARCHAR;
    return new Expr.Literal(Values.assign(type, value), type);
  }
}
