package io.bennu.planner.bind;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.parser.SqlLimits;
import io.bennu.planner.calcite.OpaqueOperator;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.Literals;
import io.bennu.planner.expr.Operators;
import io.bennu.planner.expr.Types;
import io.bennu.planner.unnest.Unnester;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** Translates Calcite's expressions over one input, and so gives them their types. */
final class RexTranslator {
  /** BETWEEN and the like repeat an operand, so an expression can outgrow its text. */
  private static final int MOST_NODES = 4 * SqlLimits.TOKENS.most();

  private final Plan input;
  private final List<DataType> types;
  private @Nullable Unnester unnester;

  RexTranslator(Plan input) {
    this.input = input;
    this.types = input.types();
  }

  /** The input, followed by the columns that the subqueries met so far have added. */
  Plan input() {
    return unnester == null ? input : unnester.plan();
  }

  static boolean hasSubquery(RexNode node) {
    return node instanceof RexCall call
        && (call.getOperator() instanceof Subquery
            || call.getOperands().stream().anyMatch(RexTranslator::hasSubquery));
  }

  /** A value that Calcite itself holds, such as that of LIMIT. */
  static Expr constant(RexNode node) {
    if (node instanceof RexDynamicParam parameter) {
      return new Expr.Parameter(parameter.getIndex(), Types.OPEN);
    }
    Object value = ((RexLiteral) node).getValue();
    return Literals.of(value instanceof BigDecimal number ? Literals.number(number, true) : value);
  }

  Expr translate(RexNode node) {
    return bounded(build(node, false));
  }

  /** Returns what is left to test of a conjunct. It may be applied to the input as a join. */
  Expr conjunct(RexNode node) {
    if (node instanceof RexCall call
        && call.getOperator() instanceof Subquery subquery
        && subquery.canFilter()) {
      subquery.filter(call.getOperands().stream().map(this::translate).toList(), unnester());
      return Exprs.TRUE;
    }
    return Operators.condition(bounded(build(node, true)));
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

  private Expr build(RexNode node, boolean inCondition) {
    if (node instanceof RexInputRef field) {
      return new Expr.Field(field.getIndex(), types.get(field.getIndex()));
    }
    if (!(node instanceof RexCall call)) {
      return constant(node);
    }
    List<Expr> operands = new ArrayList<>();
    for (RexNode operand : call.getOperands()) {
      operands.add(build(operand, inCondition));
    }
    if (call.getOperator() instanceof Subquery subquery) {
      operands.forEach(RexTranslator::bounded);
      return subquery.value(operands, unnester(), inCondition);
    } else if (call.getOperator() instanceof OpaqueOperator opaque) {
      return opaque.builder().build(operands);
    }
    // Calcite adds a few operators of its own, as for USING. Its casts are between its own types.
    return call.getKind() == SqlKind.CAST
        ? operands.get(0)
        : Operators.build(call.getKind(), operands);
  }

  private Unnester unnester() {
    if (unnester == null) {
      unnester = new Unnester(input);
    }
    return unnester;
  }
}
