package io.bennu.planner.bind;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.parser.SqlLimits;
import io.bennu.planner.calcite.OpaqueOperator;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.Literals;
import io.bennu.planner.expr.Operators;
import io.bennu.planner.expr.Types;
import io.bennu.planner.rule.Plans;
import io.bennu.planner.unnest.Unnester;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
  private final List<Expr> columns;
  private final Map<RexNode, Expr> known;
  private @Nullable Unnester unnester;

  RexTranslator(Plan input) {
    this(input, Exprs.fields(input.types()), Map.of());
  }

  /**
   * @param columns what each of Calcite's input fields stands for
   * @param known the calls that the input has worked out already
   */
  RexTranslator(Plan input, List<Expr> columns, Map<RexNode, Expr> known) {
    this.input = input;
    this.columns = columns;
    this.known = known;
  }

  static List<RexNode> conjuncts(RexNode condition) {
    return condition instanceof RexCall call && call.getOperator().equals(OpaqueOperator.ALL_TRUE)
        ? call.getOperands().stream().flatMap(term -> conjuncts(term).stream()).toList()
        : List.of(condition);
  }

  static Plan filter(Plan input, List<RexNode> conjuncts) {
    return conjuncts.isEmpty() ? input : filter(input, Exprs.fields(input.types()), conjuncts);
  }

  /** Subqueries come last, so that they run only for the rows that the other conjuncts keep. */
  static Plan filter(Plan input, List<Expr> columns, List<RexNode> conjuncts) {
    RexTranslator plain = new RexTranslator(input, columns, Map.of());
    Expr first = Exprs.and(conjuncts.stream()
        .filter(term -> !hasSubquery(term))
        .map(plain::conjunct)
        .toList());
    RexTranslator nested =
        new RexTranslator(Plans.filter(input, Exprs.conjuncts(first)), columns, Map.of());
    List<Expr> rest = conjuncts.stream()
        .filter(RexTranslator::hasSubquery)
        .map(nested::conjunct)
        .toList();
    return rest.isEmpty()
        ? nested.input()
        : new Plan.Project(
            new Plan.Filter(nested.input(), Exprs.and(rest)), Exprs.fields(input.types()));
  }

  /** The outermost calls of operators of this class, each one once. */
  static Set<RexCall> callsOf(Class<? extends OpaqueOperator> kind, List<RexNode> nodes) {
    Set<RexCall> calls = new LinkedHashSet<>();
    for (RexNode node : nodes) {
      if (node instanceof RexCall call) {
        calls.addAll(
            kind.isInstance(call.getOperator()) ? Set.of(call) : callsOf(kind, call.getOperands()));
      }
    }
    return calls;
  }

  /** The input, followed by the columns that the subqueries met so far have added. */
  Plan input() {
    return unnester == null ? input : unnester.plan();
  }

  static boolean hasSubquery(RexNode node) {
    return !callsOf(Subquery.class, List.of(node)).isEmpty();
  }

  /** A value that Calcite itself holds, such as that of LIMIT. */
  static Expr constant(RexNode node) {
    if (node instanceof RexDynamicParam parameter) {
      return new Expr.Parameter(parameter.getIndex(), Types.OPEN);
    }
    Object value = ((RexLiteral) node).getValue();
    return Literals.of(value instanceof BigDecimal number ? Literals.number(number, true) : value);
  }

  List<Expr> translateAll(List<RexNode> nodes) {
    return nodes.stream().map(node -> bounded(build(node, false))).toList();
  }

  Expr inCondition(RexNode node) {
    return bounded(build(node, true));
  }

  /** Returns what is left to test of a conjunct. It may be applied to the input as a join. */
  Expr conjunct(RexNode node) {
    if (node instanceof RexCall call
        && call.getOperator() instanceof Subquery subquery
        && subquery.canFilter()
        && !known.containsKey(node)) {
      subquery.filter(translateAll(call.getOperands()), unnester());
      return Exprs.TRUE;
    }
    return Operators.condition(inCondition(node));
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
      return columns.get(field.getIndex());
    }
    if (!(node instanceof RexCall call)) {
      return constant(node);
    }
    Expr result = known.isEmpty() ? null : known.get(node);
    if (result != null) {
      return result;
    }
    List<Expr> operands = new ArrayList<>();
    boolean branches = call.getOperator() instanceof OpaqueOperator.Choice;
    for (RexNode operand : call.getOperands()) {
      // What a branch holds must not be worked out before it is taken.
      operands.add(build(operand, inCondition && !(branches && !operands.isEmpty())));
    }
    if (call.getOperator() instanceof Subquery subquery) {
      operands.forEach(RexTranslator::bounded);
      return subquery.value(operands, unnester(), inCondition);
    } else if (call.getOperator() instanceof OpaqueOperator opaque) {
      return opaque.builder().build(operands);
    }
    // Calcite's own casts are between its own types.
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
