package io.bennu.planner.rule;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.planner.expr.Exprs;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Orders a run of inner joins. The largest input streams through the others, which are taken
 * smallest first from those that an equality links to it. Use it once.
 */
final class JoinOrder {
  private final Estimates estimates;
  private final List<Part> parts = new ArrayList<>();
  private final List<Expr> conjuncts = new ArrayList<>();

  /** A plan, and the place that each of its columns has in the whole run. */
  private record Part(Plan plan, List<Integer> columns) {
    boolean covers(Expr expr) {
      BitSet missing = Exprs.usedFields(expr);
      columns.forEach(missing::clear);
      return missing.isEmpty();
    }
  }

  JoinOrder(Estimates estimates) {
    this.estimates = estimates;
  }

  /** Takes the join as an inner one, whatever its type says. */
  Plan arrange(Plan.Join join, List<Expr> above) {
    int width = collect(join, 0);
    conjuncts.addAll(above);
    List<Expr> unstable =
        conjuncts.stream().filter(term -> !Exprs.isStable(term)).toList();
    conjuncts.removeIf(term -> !Exprs.isStable(term));
    conjuncts.addAll(carriedOver());
    parts.replaceAll(this::filtered);
    conjuncts.removeIf(term -> parts.stream().anyMatch(part -> part.covers(term)));

    Comparator<Part> bySize = Comparator.comparingDouble(part -> estimates.of(part.plan));
    Part joined = take(Collections.max(parts, bySize));
    while (!parts.isEmpty()) {
      Part left = joined;
      List<Part> linked = parts.stream().filter(part -> linked(left, part)).toList();
      joined = join(left, take(Collections.min(linked.isEmpty() ? parts : linked, bySize)));
    }
    Map<Integer, Integer> places = places(joined.columns);
    return Plans.filter(
        Plans.pick(joined.plan, IntStream.range(0, width).mapToObj(places::get).toList()),
        unstable);
  }

  /** Adds the inputs and conditions of a join whose columns start here, and returns their end. */
  private int collect(Plan.Join join, int start) {
    int end = start;
    for (Plan input : join.inputs()) {
      if (input instanceof Plan.Join inner && inner.type() == Plan.JoinType.INNER) {
        end = collect(inner, end);
      } else {
        int next = end + input.types().size();
        parts.add(new Part(input, IntStream.range(end, next).boxed().toList()));
        end = next;
      }
    }
    for (Expr term : Conditions.conjuncts(join.residual())) {
      conjuncts.add(Exprs.renumber(term, field -> field + start));
    }
    return end;
  }

  /** From {@code a.k = b.k AND a.k > 5} follows {@code b.k > 5}, which narrows the scan of b. */
  private List<Expr> carriedOver() {
    Map<Integer, List<Expr>> tests = new HashMap<>();
    for (Expr term : conjuncts) {
      BitSet used = Exprs.usedFields(term);
      if (used.cardinality() == 1 && Conditions.isPlainTest(term)) {
        tests.computeIfAbsent(used.nextSetBit(0), field -> new ArrayList<>()).add(term);
      }
    }
    List<Expr> carried = new ArrayList<>();
    for (Expr term : conjuncts) {
      if (Exprs.is(term, Operator.EQUAL)
          && term.operands().get(0) instanceof Expr.Field a
          && term.operands().get(1) instanceof Expr.Field b
          && a.type().equals(b.type())) {
        tests
            .getOrDefault(a.index(), List.of())
            .forEach(t -> carried.add(Exprs.mapFields(t, f -> b)));
        tests
            .getOrDefault(b.index(), List.of())
            .forEach(t -> carried.add(Exprs.mapFields(t, f -> a)));
      }
    }
    return carried.stream().distinct().filter(term -> !conjuncts.contains(term)).toList();
  }

  private Part filtered(Part part) {
    List<Expr> own = new ArrayList<>();
    for (Expr term : conjuncts) {
      own.addAll(Exprs.conjuncts(
          part.covers(term)
              ? term
              : Conditions.implied(
                  term, test -> Conditions.isPlainTest(test) && part.covers(test))));
    }
    return new Part(
        FilterPushdown.push(part.plan, local(own, part.columns), estimates), part.columns);
  }

  private Part take(Part part) {
    parts.removeIf(other -> other.columns.equals(part.columns));
    return part;
  }

  private boolean linked(Part left, Part right) {
    return conjuncts.stream()
        .flatMap(term -> JoinKeys.equality(term).stream())
        .map(Expr::operands)
        .anyMatch(sides -> (left.covers(sides.get(0)) && right.covers(sides.get(1)))
            || (left.covers(sides.get(1)) && right.covers(sides.get(0))));
  }

  private Part join(Part left, Part right) {
    List<Integer> columns = new ArrayList<>(left.columns);
    columns.addAll(right.columns);
    Part both = new Part(left.plan, columns);
    List<Expr> on = local(conjuncts.stream().filter(both::covers).toList(), columns);
    conjuncts.removeIf(both::covers);
    return new Part(
        Joins.smallerRight(Plan.JoinType.INNER, left.plan, right.plan, on, estimates), columns);
  }

  private static List<Expr> local(List<Expr> terms, List<Integer> columns) {
    Map<Integer, Integer> places = places(columns);
    return terms.stream()
        .map(term -> Exprs.renumber(term, field -> Objects.requireNonNull(places.get(field))))
        .toList();
  }

  private static Map<Integer, Integer> places(List<Integer> columns) {
    Map<Integer, Integer> places = new HashMap<>();
    columns.forEach(column -> places.put(column, places.size()));
    return places;
  }
}
