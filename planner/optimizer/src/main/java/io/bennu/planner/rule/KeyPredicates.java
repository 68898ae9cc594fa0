package io.bennu.planner.rule;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.exec.KeyFilters;
import io.bennu.planner.expr.Exprs;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;

/** Splits a scan's condition into its key filter and a filter for the rest. */
final class KeyPredicates {
  private KeyPredicates() {}

  static Plan split(Plan.Scan scan, List<Expr> conjuncts) {
    IntUnaryOperator keyPart = field -> scan.table().keyIndex(scan.columns().get(field));
    Predicate<Expr> onKey = term -> KeyFilters.accepts(term)
        && Exprs.usedFields(term).stream().map(keyPart).allMatch(part -> part >= 0);
    List<Expr> keyTerms = new ArrayList<>();
    List<Expr> rest = new ArrayList<>();
    for (Expr conjunct : conjuncts) {
      // Of (k = 1 AND v = 2) OR k = 3, the scan can still use k = 1 OR k = 3.
      keyTerms.add(Exprs.renumber(Conditions.implied(conjunct, onKey), keyPart));
      if (!onKey.test(conjunct)) {
        rest.add(conjunct);
      }
    }
    Expr keyFilter = Exprs.and(keyTerms);
    return FilterPushdown.place(scan.withKeyFilter(keyFilter.equals(Exprs.TRUE) ? null : keyFilter), rest);
  }

  /** The key parts that have one value in all of the scan's rows. */
  static Set<Integer> fixedParts(Plan.Scan scan) {
    Set<Integer> fixed = new HashSet<>();
    for (Expr term : Conditions.conjuncts(scan.keyFilter())) {
      if ((Exprs.is(term, Operator.EQUAL) || Exprs.is(term, Operator.IS_NULL))
          && term.operands().get(0) instanceof Expr.Field part
          && (term.operands().size() == 1
              || JoinKeys.matchesOneValue(part.type(), term.operands().get(1).type()))) {
        fixed.add(part.index());
      }
    }
    return fixed;
  }
}
