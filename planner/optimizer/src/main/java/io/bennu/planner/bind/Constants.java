package io.bennu.planner.bind;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.api.type.Values;
import io.bennu.parser.SqlText;
import io.bennu.parser.TypeNames;
import io.bennu.planner.expr.Literals;
import io.bennu.planner.expr.Types;
import java.math.BigDecimal;
import org.apache.calcite.sql.SqlBinaryStringLiteral;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.util.BitString;

/** Reads literals and question marks. */
final class Constants {
  private Constants() {}

  static boolean isPlain(SqlNode node) {
    return node instanceof SqlLiteral || node instanceof SqlDynamicParam;
  }

  static Object number(SqlNumericLiteral number) {
    return Literals.number(number.getValueAs(BigDecimal.class), number.isExact());
  }

  /** The expression for a node that {@link #isPlain}. */
  static Expr of(SqlNode node, SqlText text) {
    if (node instanceof SqlDynamicParam parameter) {
      return new Expr.Parameter(parameter.getIndex(), Types.OPEN);
    } else if (node instanceof SqlNumericLiteral number) {
      return Literals.of(number(number));
    } else if (node instanceof SqlCharStringLiteral string) {
      String value = string.getValueAs(String.class);
      return Literals.of(value.isEmpty() && text.phoenixMode() ? null : value);
    } else if (node instanceof SqlBinaryStringLiteral binary) {
      if (binary.getValueAs(BitString.class).getBitCount() % Byte.SIZE != 0) {
        throw SqlError.SYNTAX.with("Syntax error" + text.at(node)
            + ": a binary string needs whole bytes: two digits for each, or eight bits.");
      }
      return Literals.of(binary.getValueAs(byte[].class));
    } else if (node instanceof SqlUnknownLiteral typed) {
      DataType type = TypeNames.resolve(typed.tag, TypeNames.ABSENT, TypeNames.ABSENT);
      return new Expr.Literal(Values.assign(type, typed.getValue()), type);
    }
    Object value = ((SqlLiteral) node).getValue();
    if (value == null || value instanceof Boolean) {
      return Literals.of(value);
    }
    throw text.unsupported(
        node instanceof SqlIntervalLiteral
            ? "An interval that is not added to or subtracted from a date"
            : "The literal",
        node);
  }
}
