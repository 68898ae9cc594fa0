package io.bennu.planner.rule;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan.JoinType;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.rule.JoinTree.Method;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Finds the cheapest way to run each join among the parts of a {@link JoinGraph}. */
final class JoinMethods {
  /** A path whose outputs are a part's columns and then the values that it is joined on. */
  record Lookup(AccessPath path, double cost) {}

  private record Wanted(int part, List<Expr> values) {}

  private final JoinGraph graph;
  private final JoinSizes sizes;
  private final AccessPaths paths;
  private final boolean mayLookUp;
  private final Map<Wanted, Optional<Lookup>> lookups = new HashMap<>();

  JoinMethods(JoinGraph graph, JoinSizes sizes, AccessPaths paths, boolean mayLookUp) {
    this.graph = graph;
    this.sizes = sizes;
    this.paths = paths;
    this.mayLookUp = mayLookUp;
  }

  JoinTree.Leaf leaf(int part) {
    JoinSizes.Subset subset = sizes.of(part);
    double cost = TableRead.of(graph.parts().get(part).plan())
        .map(read -> paths.cost(paths.best(read, Double.POSITIVE_INFINITY), List.of(), 1))
        .orElse(Costs.SCAN * subset.rows());
    return new JoinTree.Leaf(part, subset, cost);
  }

  /**
   * Null if the two may not be joined on these sides.
   *
   * @param streaming whether the left's rows must pass one after another, in their order
   */
  JoinTree.@Nullable Branch join(JoinTree left, JoinTree right, boolean streaming) {
    JoinSizes.Meeting meeting = sizes.meet(left.subset(), right.subset());
    if (meeting == null) {
      return null;
    }
    JoinType type = meeting.type();
    boolean keyed = meeting.on().stream().anyMatch(link -> link.sideWithin(right.subset().parts()) >= 0);
    double pairs = keyed ? Costs.PAIR * meeting.pairs() : Costs.TRY * left.rows() * right.rows();
    double inputs = left.cost() + right.cost();
    Cheapest best = new Cheapest(inputs + Costs.hash(right.rows(), left.rows()));
    if (type == JoinType.LEFT && !streaming) {
      best.consider(Method.HOLD_LEFT, inputs + Costs.hash(left.rows(), right.rows()));
    }
    if (keyed && mayLookUp) {
      if (type != JoinType.INNER && !streaming) {
        double kept = Math.min(right.rows(), meeting.pairs());
        // Only this method spares the work below a right side that is not a plain table.
        double below = isTable(right) ? 0 : Costs.hash(right.rows() - kept, 0);
        best.consider(
            Method.NARROW_RIGHT,
            inputs + Costs.hash(left.rows(), right.rows()) + Costs.hash(kept, left.rows()) - below);
      }
      lookup(right, meeting)
          .ifPresent(each -> best.consider(Method.SEEK_RIGHT, left.cost() + left.rows() * each.cost));
      if (type == JoinType.SEMI && !streaming && matchesWholeRows(right, meeting)) {
        double distinct = right.cost() + Costs.hash(right.rows(), 0);
        lookup(left, meeting)
            .ifPresent(each -> best.consider(Method.SEEK_LEFT, distinct + right.rows() * each.cost));
      }
    }
    return new JoinTree.Branch(left, right, meeting, best.method, best.cost + pairs);
  }

  /** How the rows of one side can be looked up, if it is a table with a key or index for that. */
  Optional<Lookup> lookup(JoinTree side, JoinSizes.Meeting meeting) {
    if (!(side instanceof JoinTree.Leaf leaf)) {
      return Optional.empty();
    }
    JoinGraph.Part part = graph.parts().get(leaf.part());
    List<Expr> values = new ArrayList<>();
    for (JoinLinks.Link link : meeting.on()) {
      int own = link.sideWithin(leaf.subset().parts());
      if (own >= 0) {
        values.add(part.local(JoinKeys.hashed(link.side(own), link.side(1 - own))));
      }
    }
    return lookups.computeIfAbsent(new Wanted(leaf.part(), values), wanted -> {
      int width = part.end() - part.start();
      List<Integer> joined = Plans.range(width, width + values.size());
      BitSet inValues = Exprs.usedFields(
          values.stream().filter(value -> !(value instanceof Expr.Field)).toList());
      IntPredicate onlyInValues =
          column -> inValues.get(column) && graph.isReadOnce(part.start() + column);
      return TableRead.of(part.plan())
          .map(read -> read.plus(values).without(onlyInValues))
          .filter(TableRead::portable)
          .flatMap(read -> paths.forLookup(read, joined))
          .map(path -> new Lookup(path, paths.cost(path, joined, 1)));
    });
  }

  private boolean isTable(JoinTree tree) {
    return tree instanceof JoinTree.Leaf leaf
        && TableRead.of(graph.parts().get(leaf.part()).plan()).isPresent();
  }

  /** Whether a left row matches at most one distinct row of the part on the right. */
  private boolean matchesWholeRows(JoinTree right, JoinSizes.Meeting meeting) {
    JoinGraph.Part part = graph.parts().get(((JoinTree.Leaf) right).part());
    Set<Expr> matched = new HashSet<>();
    for (JoinLinks.Link link : meeting.on()) {
      int own = link.sideWithin(right.subset().parts());
      if (own >= 0 && JoinKeys.hashed(link.side(own), link.side(1 - own)) instanceof Expr.Field field) {
        matched.add(field);
      }
    }
    return matched.size() == part.end() - part.start();
  }

  private static final class Cheapest {
    private Method method = Method.HOLD_RIGHT;
    private double cost;

    Cheapest(double holdingRight) {
      this.cost = holdingRight;
    }

    void consider(Method other, double otherCost) {
      if (otherCost < cost) {
        method = other;
        cost = otherCost;
      }
    }
  }
}
