package io.bennu.planner.rule;

import io.bennu.api.Lists;
import io.bennu.api.plan.Plan.JoinType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Searches for a cheap order in which to join the parts of a {@link JoinGraph}. */
final class JoinOrder {
  /** Up to this many parts, every order without a cross product is tried. */
  private static final int MOST_FOR_ALL_ORDERS = 9;

  private static final Comparator<JoinTree> BY_COST = Comparator.comparingDouble(JoinTree::cost);

  /** What one more join adds, and what it leaves for the later ones to do. */
  private static final Comparator<JoinTree.Branch> BY_PROMISE = Comparator.comparingDouble(
      join -> join.cost() - join.left().cost() - join.right().cost() + Costs.hash(join.rows(), 0));

  private final JoinSizes sizes;
  private final JoinMethods methods;
  private final List<JoinTree> leaves;

  JoinOrder(JoinGraph graph, JoinSizes sizes, JoinMethods methods) {
    this.sizes = sizes;
    this.methods = methods;
    this.leaves = Lists.map(Plans.range(0, graph.parts().size()), methods::leaf);
  }

  JoinTree best() {
    JoinTree best = leaves.size() <= MOST_FOR_ALL_ORDERS ? ofAllOrders() : null;
    return best == null ? greedy() : best;
  }

  JoinTree asWritten() {
    JoinTree joined = leaves.get(0);
    for (JoinTree next : leaves.subList(1, leaves.size())) {
      joined = Objects.requireNonNull(methods.join(joined, next, false));
    }
    return joined;
  }

  /** Streams the rows of one inner part through all of the others. */
  JoinTree drivenBy(JoinTree.Leaf driver) {
    List<JoinTree> rest = new ArrayList<>(leaves);
    rest.remove(driver.part());
    JoinTree joined = driver;
    while (!rest.isEmpty()) {
      JoinTree left = joined;
      JoinTree.Branch next = rest.stream()
          .flatMap(right -> Stream.ofNullable(methods.join(left, right, true)))
          .min(Comparator.<JoinTree.Branch, Boolean>comparing(join -> !linked(left, join.right()))
              .thenComparing(BY_PROMISE))
          .orElseThrow();
      rest.remove(next.right());
      joined = next;
    }
    return joined;
  }

  /** Dynamic programming over the subsets of the parts. Null if they are not all linked. */
  private @Nullable JoinTree ofAllOrders() {
    @Nullable JoinTree[] best = new JoinTree[1 << leaves.size()];
    for (int part = 0; part < leaves.size(); part++) {
      best[1 << part] = leaves.get(part);
    }
    for (int all = 1; all < best.length; all++) {
      // Of two equal trees, the one with the parts that were written first on the left is kept.
      for (int some = (all - 1) & all; some > 0; some = (some - 1) & all) {
        JoinTree left = best[all - some];
        JoinTree right = best[some];
        JoinTree join = left != null && right != null && linked(left, right)
            ? methods.join(left, right, false)
            : null;
        JoinTree known = best[all];
        if (join != null && (known == null || join.cost() < known.cost())) {
          best[all] = join;
        }
      }
    }
    return best[best.length - 1];
  }

  /** Makes the most promising join of two linked trees, again and again. */
  private JoinTree greedy() {
    List<JoinTree> trees = new ArrayList<>();
    List<JoinTree.Branch> possible = new ArrayList<>();
    for (JoinTree leaf : leaves) {
      offer(leaf, trees, possible);
    }
    while (trees.size() > 1) {
      JoinTree.Branch next =
          possible.isEmpty() ? crossing(trees) : Collections.min(possible, BY_PROMISE);
      BitSet taken = next.subset().parts();
      trees.removeIf(tree -> tree.subset().parts().intersects(taken));
      possible.removeIf(join -> join.subset().parts().intersects(taken));
      offer(next, trees, possible);
    }
    return trees.get(0);
  }

  private void offer(JoinTree tree, List<JoinTree> trees, List<JoinTree.Branch> possible) {
    for (JoinTree other : trees) {
      if (linked(other, tree) || linked(tree, other)) {
        eitherWay(other, tree).ifPresent(possible::add);
      }
    }
    trees.add(tree);
  }

  /** Joins the smallest inner tree to the smallest tree that it can be joined to. */
  private JoinTree.Branch crossing(List<JoinTree> trees) {
    List<JoinTree> bySize =
        trees.stream().sorted(Comparator.comparingDouble(JoinTree::rows)).toList();
    JoinTree first = bySize.stream()
        .filter(tree -> sizes.typeOf(tree.subset()) == JoinType.INNER)
        .findFirst()
        .orElseThrow();
    return bySize.stream()
        .filter(other -> !other.subset().parts().intersects(first.subset().parts()))
        .flatMap(other -> eitherWay(first, other).stream())
        .findFirst()
        .orElseThrow();
  }

  private Optional<JoinTree.Branch> eitherWay(JoinTree a, JoinTree b) {
    return Stream.concat(
            Stream.ofNullable(methods.join(a, b, false)),
            Stream.ofNullable(methods.join(b, a, false)))
        .min(BY_COST);
  }

  private boolean linked(JoinTree left, JoinTree right) {
    return sizes.typeOf(right.subset()) != JoinType.INNER
        || left.subset().touching().intersects(right.subset().touching());
  }
}
