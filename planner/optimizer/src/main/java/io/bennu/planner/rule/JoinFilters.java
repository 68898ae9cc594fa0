package io.bennu.planner.rule;

import io.bennu.api.Lists;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Plan.JoinType;
import io.bennu.planner.expr.Exprs;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;

/** Moves conditions into and through joins, and adds those that follow from them. */
final class JoinFilters {
  private final List<JoinGraph.Part> parts;
  private final List<Expr> conjuncts;

  private JoinFilters(JoinGraph graph, List<Expr> above) {
    this.parts = new ArrayList<>(graph.parts());
    this.conjuncts = new ArrayList<>(graph.conjuncts());
    above.forEach(term -> conjuncts.add(Exprs.renumber(term, graph.outputs()::get)));
  }

  static Plan push(Plan.Join join, List<Expr> above) {
    if (!JoinGraph.startsAt(join)) {
      return pushInPlace(join, above);
    }
    JoinGraph graph = new JoinGraph(join);
    JoinFilters filters = new JoinFilters(graph, above);
    filters.dropNeedlessPadding();
    filters.carryOver();
    return filters.assemble().pick(graph.outputs());
  }

  /** An outer join whose padded rows are all filtered out is an inner one. */
  private void dropNeedlessPadding() {
    for (int i = parts.size() - 1; i >= 0; i--) {
      JoinGraph.Part part = parts.get(i);
      if (part.type() == JoinType.LEFT && rejects(conjuncts, part::has)) {
        conjuncts.addAll(0, part.on());
        parts.set(
            i,
            new JoinGraph.Part(part.plan(), part.start(), part.end(), JoinType.INNER, List.of()));
      }
    }
  }

  /** From {@code a.k = b.k AND a.k > 5} follows {@code b.k > 5}, which narrows the scan of b. */
  private void carryOver() {
    Map<Integer, List<Expr>> tests = Conditions.testsByField(conjuncts);
    for (List<Expr.Field> set : new EqualColumns(conjuncts).all()) {
      List<Expr> shared = new ArrayList<>();
      set.forEach(column -> shared.addAll(tests.getOrDefault(column.index(), List.of())));
      if (shared.isEmpty()) {
        continue;
      }
      for (Expr.Field column : set) {
        Set<Expr> own = new HashSet<>(tests.getOrDefault(column.index(), List.of()));
        List<Expr> all = applied(shared, column);
        conjuncts.addAll(Lists.filter(all, test -> !own.contains(test)));
        tests.put(column.index(), all);
      }
    }
    for (JoinGraph.Part part : parts) {
      for (Expr term : List.copyOf(part.on())) {
        JoinKeys.equality(term)
            .filter(EqualColumns::equatesColumns)
            .ifPresent(equality -> carryInto(part, equality, tests));
      }
    }
  }

  private static void carryInto(
      JoinGraph.Part part, Expr equality, Map<Integer, List<Expr>> tests) {
    for (int side = 0; side < 2; side++) {
      Expr.Field own = (Expr.Field) equality.operands().get(side);
      Expr.Field other = (Expr.Field) equality.operands().get(1 - side);
      if (part.has(own.index()) && !part.has(other.index())) {
        part.on().addAll(applied(tests.getOrDefault(other.index(), List.of()), own));
      }
    }
  }

  private static List<Expr> applied(List<Expr> tests, Expr.Field column) {
    return List.copyOf(
        new LinkedHashSet<>(Lists.map(tests, test -> Exprs.mapFields(test, field -> column))));
  }

  /** Joins the parts as they were written, each under the conditions that read it alone. */
  private Joined assemble() {
    Joined joined = filtered(parts.get(0));
    for (JoinGraph.Part part : parts.subList(1, parts.size())) {
      List<Expr> on = Lists.filter(part.on(), term -> !part.covers(term));
      joined = joined.join(part.type(), filtered(part), on);
    }
    return joined.filter(Lists.filter(
        conjuncts, term -> !Lists.any(parts, part -> part.isInner() && part.covers(term))));
  }

  private Joined filtered(JoinGraph.Part part) {
    List<Expr> own = new ArrayList<>();
    for (Expr term : part.isInner() ? conjuncts : part.on()) {
      if (part.covers(term)) {
        own.add(term);
      } else if (Exprs.is(term, Operator.OR)) {
        own.addAll(Exprs.conjuncts(
            Conditions.implied(term, test -> Conditions.isPlainTest(test) && part.covers(test))));
      }
    }
    return Joined.of(part, FilterPushdown.push(part.plan(), Lists.map(own, part::local)));
  }

  /** For a FULL join, and for one whose condition is volatile and so must not move. */
  private static Plan pushInPlace(Plan.Join join, List<Expr> above) {
    int width = join.left().types().size();
    if (join.type() == JoinType.FULL) {
      boolean keepsLeft = !rejects(above, field -> field >= width);
      if (!keepsLeft || rejects(above, field -> field < width)) {
        JoinType type = keepsLeft ? JoinType.LEFT : JoinType.RIGHT;
        return push(
            new Plan.Join(type, join.left(), join.right(), List.of(), join.residual()), above);
      }
    }
    return FilterPushdown.place(Plans.mapInputs(join, FilterPushdown::apply), above);
  }

  private static boolean rejects(List<Expr> conjuncts, IntPredicate nullFields) {
    return Lists.any(conjuncts, term -> Conditions.rejectsNulls(term, nullFields));
  }
}
