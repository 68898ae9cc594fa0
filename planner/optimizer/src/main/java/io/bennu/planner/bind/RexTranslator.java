package io.bennu.planner.bind;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.parser.SqlLimits;
import io.bennu.planner.calcite.CalciteTypes;
import io.bennu.planner.calcite.OpaqueOperator;
import io.bennu.planner.expr.Literals;
import io.bennu.planner.expr.Operators;
import io.bennu.planner.expr.Types;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/** Translates Calcite's expressions, and so gives them their types. */
final class RexTranslator {
  /** BETWEEN and the like repeat an operand, so an expression can outgrow its text. */
  private static final int MOST_NODES = 4 * SqlLimits.TOKENS.most();

  private RexTranslator() {}

  static Expr translate(RexNode node, List<DataType> input) {
    return bounded(build(node, input));
  }

  static Expr bounded(Expr expr) {
    if (nodesLeft(expr, MOST_NODES) < 0) {
      throw SqlLimits.TOKENS.exceeded();
    }
    return expr;
  }

  private static int nodesLeft(Expr expr, int budget) {
    int left = budget - 1;
    for (int i = 0; left >= 0 && i < expr.operands().size(); i++) {
      left = nodesLeft(expr.operands().get(i), left);
    }
    return left;
  }

  private static Expr build(RexNode node, List<DataType> input) {
    if (node instanceof RexInputRef field) {
      return new Expr.Field(field.getIndex(), input.get(field.getIndex()));
    } else if (node instanceof RexDynamicParam parameter) {
      return new Expr.Parameter(parameter.getIndex(), Types.OPEN);
    } else if (node instanceof RexLiteral literal) {
      Object value = literal.getValue();
      return Literals.of(value instanceof BigDecimal number ? Literals.number(number, true) : value);
    } else if (node.getKind() == SqlKind.SEARCH) {
      return build(RexUtil.expandSearch(new RexBuilder(CalciteTypes.FACTORY), null, node), input);
    } else if (!(node instanceof RexCall) || node instanceof RexSubQuery) {
      throw unsupportedSubquery();
    }
    RexCall call = (RexCall) node;
    List<Expr> operands = new ArrayList<>();
    for (RexNode operand : call.getOperands()) {
      operands.add(build(operand, input));
    }
    if (call.getOperator() instanceof OpaqueOperator opaque) {
      return opaque.builder().build(operands);
    } else if (call.getKind() == SqlKind.CAST) {
      return operands.get(0); // Calcite's own, between the types that it is shown.
    }
    return Operators.find(call.getKind())
        .orElseThrow(RexTranslator::unsupportedSubquery)
        .build(operands);
  }

  static RuntimeException unsupportedSubquery() {
    return SqlError.UNSUPPORTED.with("A subquery reads the query around it in a way that is not "
        + "supported, such as under a LIMIT. Write it as a join.");
  }
}
