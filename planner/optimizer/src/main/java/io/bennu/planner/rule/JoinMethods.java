package io.bennu.planner.rule;

import io.bennu.api.Lists;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Plan.JoinType;
import io.bennu.api.plan.Recursive;
import io.bennu.api.plan.WorkTable;
import io.bennu.planner.rule.JoinTree.Method;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the cheapest way to run each join among the parts of a {@link JoinGraph}. */
final class JoinMethods {
  /** Assumed of a recursion. A deep one suffers more from a wrong guess than a shallow one. */
  private static final double ROUNDS = 20;

  private final BitSet recursive = new BitSet();
  private final JoinGraph graph;
  private final JoinSizes sizes;
  private final AccessPaths paths;
  private final @Nullable Lookups lookups;

  /** Without {@code lookups}, every join is a hash join. */
  JoinMethods(JoinGraph graph, JoinSizes sizes, AccessPaths paths, @Nullable Lookups lookups) {
    this.graph = graph;
    this.sizes = sizes;
    this.paths = paths;
    this.lookups = lookups;
    for (int part = 0; part < graph.parts().size(); part++) {
      recursive.set(part, readsWorkTable(graph.parts().get(part).plan()));
    }
  }

  JoinTree.Leaf leaf(int part) {
    Plan plan = graph.parts().get(part).plan();
    double cost = TableRead.of(plan)
        .map(read -> paths.cost(paths.best(read, Double.POSITIVE_INFINITY), List.of(), 1))
        .orElseGet(() -> Costs.GROUP * sizes.rowsRead(plan));
    return new JoinTree.Leaf(part, sizes.of(part), cost);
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
    boolean keyed = !meeting.keys().isEmpty();
    double pairs = Costs.PAIR * meeting.pairs();
    double inputs = left.cost() + right.cost();
    Cheapest best = new Cheapest(holding(left, right));
    if (type == JoinType.LEFT && !streaming) {
      best.consider(Method.HOLD_LEFT, inputs + Costs.hash(left.rows(), right.rows()));
    }
    if (keyed && lookups != null) {
      Optional<Lookups.Lookup> seek = lookups.of(right, meeting);
      seek.filter(lookup -> lookup.chunked() || !streaming)
          .ifPresent(
              each -> best.consider(Method.SEEK_RIGHT, left.cost() + left.rows() * each.cost()));
      // A right side that can be looked up in chunks would be, however long that takes.
      if (type != JoinType.INNER
          && !streaming
          && seek.filter(Lookups.Lookup::chunked).isEmpty()) {
        best.consider(Method.NARROW_RIGHT, narrowing(left, right, meeting));
      }
      if (type == JoinType.SEMI && !streaming && matchesWholeRows(right, meeting)) {
        double distinct = right.cost() + Costs.hash(right.rows(), 0);
        lookups
            .of(left, meeting)
            .ifPresent(
                each -> best.consider(Method.SEEK_LEFT, distinct + right.rows() * each.cost()));
      }
    }
    return new JoinTree.Branch(left, right, meeting, best.method, best.cost + pairs);
  }

  /** In a recursion, a right side that is the same in each round is read and hashed just once. */
  private double holding(JoinTree left, JoinTree right) {
    boolean once = left.subset().parts().intersects(recursive)
        && !right.subset().parts().intersects(recursive);
    return left.cost()
        + (right.cost() + Costs.hash(right.rows(), left.rows())) / (once ? ROUNDS : 1);
  }

  private static boolean readsWorkTable(Plan plan) {
    return plan instanceof WorkTable
        || (!(plan instanceof Recursive) && Lists.any(plan.inputs(), JoinMethods::readsWorkTable));
  }

  /** The right's scan still reads every row, but the work above it is done only for those kept. */
  private static double narrowing(JoinTree left, JoinTree right, JoinSizes.Meeting meeting) {
    double kept = Math.min(right.rows(), meeting.pairs());
    double spared =
        Math.max(0, right.cost() - Costs.SCAN * right.rows()) * (1 - kept / right.rows());
    return left.cost()
        + right.cost()
        - spared / 2
        + Costs.hash(left.rows(), right.rows())
        + Costs.hash(kept, left.rows());
  }

  /** Whether a left row matches at most one distinct row of the part on the right. */
  private boolean matchesWholeRows(JoinTree right, JoinSizes.Meeting meeting) {
    JoinGraph.Part part = graph.parts().get(((JoinTree.Leaf) right).part());
    return meeting.valuesOf(right.subset()).stream()
            .filter(Expr.Field.class::isInstance)
            .distinct()
            .count()
        == part.end() - part.start();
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
