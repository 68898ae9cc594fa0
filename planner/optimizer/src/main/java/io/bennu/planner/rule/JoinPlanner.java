package io.bennu.planner.rule;

import io.bennu.api.Lists;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.JoinStrategy;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Plan.JoinKey;
import io.bennu.api.plan.Plan.JoinType;
import io.bennu.api.plan.Plan.SortKey;
import io.bennu.parser.Hints;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.rule.JoinTree.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Turns a {@link JoinGraph} into joins with an order, keys and strategies. */
final class JoinPlanner {
  /** From this many rows on, two tables that come in the order of the keys are merged. */
  private static final double ROWS_TO_MERGE = 2_000_000;

  private final JoinGraph graph;
  private final PlanChooser chooser;
  private final AccessPaths paths;
  private final Hints hints;
  private final JoinSizes sizes;
  private final Lookups lookups;
  private final JoinMethods methods;
  private final JoinOrder order;
  private final boolean merging;

  JoinPlanner(Plan plan, PlanChooser chooser, AccessPaths paths, Estimates estimates, Hints hints) {
    this.graph = new JoinGraph(plan);
    this.chooser = chooser;
    this.paths = paths;
    this.hints = hints;
    this.merging = hints.has("USE_SORT_MERGE_JOIN");
    this.sizes = new JoinSizes(graph, estimates);
    this.lookups = new Lookups(graph, paths);
    boolean hashOnly = merging || hints.has("NO_CHILD_PARENT_JOIN_OPTIMIZATION");
    this.methods = new JoinMethods(graph, sizes, paths, hashOnly ? null : lookups);
    this.order = new JoinOrder(graph, sizes, methods);
  }

  /** See {@link PlanChooser#choose}. */
  Plan plan(boolean seen, double goal) {
    JoinTree best = isOrderFixed() ? order.asWritten() : order.best();
    double taken = AccessPaths.taken(goal, best.rows());
    if (taken < 1 && !isOrderFixed()) {
      JoinTree.Leaf first = driverOf(best);
      JoinTree limited = order.drivenBy(inPart(first, first.cost() * taken, taken));
      best = limited.cost() < best.cost() ? limited : best;
    }
    Plan driver = graph.parts().get(driverOf(best).part()).plan();
    return new Builder(() -> chooser.choose(driver, seen, Double.POSITIVE_INFINITY), false)
        .whole(best);
  }

  /** The plan that streams one table in this order, if there is one and it beats sorting. */
  Optional<Plan> insteadOfSort(List<SortKey> keys, double goal) {
    List<Integer> columns = Lists.map(keys, key -> graph.outputs().get(key.field()));
    if (columns.isEmpty() || isOrderFixed()) {
      return Optional.empty();
    }
    int number = graph.ownerOf(columns.get(0));
    JoinGraph.Part part = graph.parts().get(number);
    Optional<TableRead> read = TableRead.of(part.plan());
    if (read.isEmpty() || !part.isInner() || !Lists.all(columns, part::has)) {
      return Optional.empty();
    }
    List<SortKey> own =
        Lists.map(keys, key -> Plans.moved(key, graph.outputs().get(key.field()) - part.start()));
    JoinTree best = order.best();
    JoinTree.Leaf leaf = methods.leaf(number);
    double taken = AccessPaths.taken(goal, best.rows());
    return paths.ordered(read.get(), own, leaf.rows() * taken).flatMap(ordered -> {
      double cost = paths.cost(ordered.path(), List.of(), taken);
      JoinTree streamed = order.drivenBy(inPart(leaf, cost, taken));
      return streamed.cost() <= best.cost() + Costs.sort(best.rows(), goal)
          ? Optional.of(new Builder(ordered::plan, true).whole(streamed))
          : Optional.empty();
    });
  }

  private boolean isOrderFixed() {
    return merging || hints.has("NO_STAR_JOIN");
  }

  private static JoinTree.Leaf inPart(JoinTree.Leaf leaf, double cost, double share) {
    JoinSizes.Subset all = leaf.subset();
    return new JoinTree.Leaf(
        leaf.part(),
        new JoinSizes.Subset(all.parts(), all.touching(), Math.max(1, all.rows() * share)),
        cost);
  }

  private static JoinTree.Leaf driverOf(JoinTree tree) {
    return tree instanceof JoinTree.Branch join ? driverOf(join.left()) : (JoinTree.Leaf) tree;
  }

  private final class Builder {
    private final Supplier<Plan> driver;
    private final boolean keepsOrder;

    Builder(Supplier<Plan> driver, boolean keepsOrder) {
      this.driver = driver;
      this.keepsOrder = keepsOrder;
    }

    Plan whole(JoinTree tree) {
      return build(tree, true).filter(sizes.links().leftOver()).pick(graph.outputs());
    }

    private Joined build(JoinTree tree, boolean leftmost) {
      if (tree instanceof JoinTree.Branch join) {
        return join(join, leftmost).filter(JoinLinks.conditions(join.meeting().after()));
      }
      JoinGraph.Part part = partOf(tree);
      return Joined.of(part, leftmost ? driver.get() : chooser.choose(part.plan()));
    }

    private Joined join(JoinTree.Branch join, boolean leftmost) {
      JoinType type = join.meeting().type();
      if (join.method() == Method.SEEK_LEFT) {
        Joined right = build(join.right(), false);
        Plan distinct =
            new Plan.Aggregate(right.plan(), Exprs.fields(right.plan().types()), List.of());
        return seek(JoinType.INNER, new Joined(distinct, right.columns()), join.left(), join);
      }
      Joined left = build(join.left(), leftmost);
      if (join.method() == Method.SEEK_RIGHT) {
        return seek(type, left, join.right(), join);
      }
      Joined right = build(join.right(), false);
      List<Expr> on = JoinLinks.conditions(join.meeting().on());
      Joined both = join.method() == Method.HOLD_LEFT && !merging
          ? right.join(JoinType.RIGHT, left, on)
          : left.join(type, right, on);
      Plan.Join keyed = JoinKeys.extract((Plan.Join) both.plan());
      JoinStrategy strategy =
          join.method() == Method.NARROW_RIGHT ? JoinStrategy.LOOKUP : JoinStrategy.HASH;
      boolean large = Math.min(join.left().rows(), join.right().rows()) >= ROWS_TO_MERGE;
      boolean merges =
          merging ? !keyed.keys().isEmpty() : large && !keepsOrder && JoinKeys.inKeyOrder(keyed);
      return new Joined(
          JoinKeys.filterInDriver(keyed.withStrategy(merges ? JoinStrategy.MERGE : strategy)),
          both.columns());
    }

    /**
     * The lookup's last columns are the values that it is looked up by, in the order of the keys.
     */
    private Joined seek(JoinType type, Joined left, JoinTree table, JoinTree.Branch join) {
      JoinGraph.Part part = partOf(table);
      Joined both = left.join(
          type,
          Joined.of(part, part.plan()),
          JoinLinks.conditions(join.meeting().on()));
      Plan.Join keyed = JoinKeys.extract((Plan.Join) both.plan());
      Plan right = lookups.of(table, join.meeting()).orElseThrow().plan();
      List<Expr> fields = Exprs.fields(right.types());
      List<JoinKey> keys = new ArrayList<>();
      for (JoinKey key : keyed.keys()) {
        Expr value = fields.get(part.end() - part.start() + keys.size());
        keys.add(new JoinKey(key.left(), value, key.nullsMatch()));
      }
      Plan lookup = JoinKeys.filterInDriver(
          new Plan.Join(type, left.plan(), right, keys, keyed.residual(), JoinStrategy.LOOKUP));
      return new Joined(Plans.pick(lookup, Plans.range(0, both.columns().size())), both.columns());
    }

    private JoinGraph.Part partOf(JoinTree leaf) {
      return graph.parts().get(((JoinTree.Leaf) leaf).part());
    }
  }
}
