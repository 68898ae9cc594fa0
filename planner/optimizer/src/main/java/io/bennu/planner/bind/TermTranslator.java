package io.bennu.planner.bind;

import io.bennu.api.Lists;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.parser.SqlLimits;
import io.bennu.parser.StatementSize;
import io.bennu.planner.calcite.OpaqueOperator;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.Operators;
import io.bennu.planner.rule.Plans;
import io.bennu.planner.unnest.Unnester;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** Translates terms over one input, and so gives them their types. */
final class TermTranslator {

  private final Plan input;
  private final List<Expr> columns;
  private final Map<Term, Expr> known;
  private @Nullable Unnester unnester;

  TermTranslator(Plan input) {
    this(input, Exprs.fields(input.types()), Map.of());
  }

  /**
   * @param columns what each of the terms' fields stands for
   * @param known the calls that the input has worked out already
   */
  TermTranslator(Plan input, List<Expr> columns, Map<Term, Expr> known) {
    this.input = input;
    this.columns = columns;
    this.known = known;
  }

  static List<Term> conjuncts(Term condition) {
    if (!(condition instanceof Term.Call call && call.operator().equals(OpaqueOperator.ALL_TRUE))) {
      return List.of(condition);
    }
    List<Term> terms = new ArrayList<>();
    call.operands().forEach(term -> terms.addAll(conjuncts(term)));
    return terms;
  }

  static Plan filter(Plan input, List<Term> conjuncts) {
    return conjuncts.isEmpty() ? input : filter(input, Exprs.fields(input.types()), conjuncts);
  }

  /** Subqueries come last, so that they run only for the rows that the other conjuncts keep. */
  static Plan filter(Plan input, List<Expr> columns, List<Term> conjuncts) {
    TermTranslator plain = new TermTranslator(input, columns, Map.of());
    List<Term> late = Lists.filter(conjuncts, TermTranslator::hasSubquery);
    List<Term> early =
        late.isEmpty() ? conjuncts : Lists.filter(conjuncts, term -> !hasSubquery(term));
    Expr first = Exprs.and(Lists.map(early, plain::conjunct));
    TermTranslator nested =
        new TermTranslator(Plans.filter(input, Exprs.conjuncts(first)), columns, Map.of());
    List<Expr> rest = Lists.map(late, nested::conjunct);
    return rest.isEmpty()
        ? nested.input()
        : new Plan.Project(
            new Plan.Filter(nested.input(), Exprs.and(rest)), Exprs.fields(input.types()));
  }

  /** The outermost calls of operators of this class, each one once. */
  static Set<Term.Call> callsOf(Class<? extends OpaqueOperator> kind, List<Term> nodes) {
    Set<Term.Call> calls = new LinkedHashSet<>();
    collect(kind, nodes, calls);
    return calls;
  }

  private static void collect(Class<?> kind, List<Term> nodes, Set<Term.Call> calls) {
    for (Term node : nodes) {
      if (node instanceof Term.Call call && kind.isInstance(call.operator())) {
        calls.add(call);
      } else {
        collect(kind, node.operands(), calls);
      }
    }
  }

  /** The input, followed by the columns that the subqueries met so far have added. */
  Plan input() {
    return unnester == null ? input : unnester.plan();
  }

  static boolean hasSubquery(Term node) {
    return (node instanceof Term.Call call && call.operator() instanceof Subquery)
        || Lists.any(node.operands(), TermTranslator::hasSubquery);
  }

  List<Expr> translateAll(List<Term> nodes) {
    return Lists.map(nodes, node -> bounded(build(node, false)));
  }

  Expr inCondition(Term node) {
    return bounded(build(node, true));
  }

  /** Returns what is left to test of a conjunct. It may be applied to the input as a join. */
  Expr conjunct(Term node) {
    if (node instanceof Term.Call call
        && call.operator() instanceof Subquery subquery
        && subquery.canFilter()
        && !known.containsKey(node)) {
      subquery.filter(translateAll(call.operands()), unnester());
      return Exprs.TRUE;
    }
    return Operators.condition(inCondition(node));
  }

  /** BETWEEN and the like repeat an operand, so an expression can outgrow its text. */
  static Expr bounded(Expr expr) {
    if (nodesLeft(expr, StatementSize.mostTerms()) < 0) {
      throw SqlLimits.REPEATED_TERMS.exceeded();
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

  private Expr build(Term node, boolean inCondition) {
    if (node instanceof Term.Field field) {
      return columns.get(field.index());
    }
    if (!(node instanceof Term.Call call)) {
      return ((Term.Value) node).value();
    }
    Expr result = known.isEmpty() ? null : known.get(node);
    if (result != null) {
      return result;
    }
    List<Expr> operands = new ArrayList<>();
    boolean branches = call.operator() instanceof OpaqueOperator.Choice;
    for (Term operand : call.operands()) {
      // What a branch holds must not be worked out before it is taken.
      operands.add(build(operand, inCondition && !(branches && !operands.isEmpty())));
    }
    if (call.operator() instanceof Subquery subquery) {
      operands.forEach(TermTranslator::bounded);
      return subquery.value(operands, unnester(), inCondition);
    } else if (call.operator() instanceof OpaqueOperator opaque) {
      return opaque.builder().build(operands);
    }
    // Calcite's own casts are between its own types.
    SqlKind kind = call.operator().getKind();
    return kind == SqlKind.CAST ? operands.get(0) : Operators.build(kind, operands);
  }

  private Unnester unnester() {
    if (unnester == null) {
      unnester = new Unnester(input);
    }
    return unnester;
  }
}
