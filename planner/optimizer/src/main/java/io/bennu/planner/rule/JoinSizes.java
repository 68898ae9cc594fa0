package io.bennu.planner.rule;

import io.bennu.api.Lists;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Plan.JoinType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Estimates the rows of the joins among the parts of a {@link JoinGraph}. */
final class JoinSizes {
  /** Keeps a product of many tables finite. */
  private static final double MOST_ROWS = 1e100;

  /** An anti join is taken to keep at least this share, however many matches are expected. */
  private static final double LEAST_UNMATCHED = 0.1;

  /** Some of the parts, joined, and the numbers of the conjuncts that read any of them. */
  record Subset(BitSet parts, BitSet touching, double rows) {}

  /**
   * The join of two subsets.
   *
   * @param keys those of {@code on} that equate the two sides
   * @param after applied to the join's result
   * @param pairs how many pairs agree on the equalities
   */
  record Meeting(
      JoinType type,
      List<JoinLinks.Link> on,
      List<JoinLinks.Link> keys,
      List<JoinLinks.Link> after,
      double pairs,
      Subset result) {
    /** What one side hashes for each key. */
    List<Expr> valuesOf(Subset side) {
      List<Expr> values = new ArrayList<>();
      for (JoinLinks.Link key : keys) {
        int own = key.sideWithin(side.parts);
        values.add(JoinKeys.hashed(key.side(own), key.side(1 - own)));
      }
      return values;
    }
  }

  private final JoinGraph graph;
  private final JoinLinks links;
  private final Estimates estimates;
  private final List<Spread> columns = new ArrayList<>();
  private final Selectivity selectivity = new Selectivity(columns);

  JoinSizes(JoinGraph graph, Estimates estimates) {
    this.graph = graph;
    this.links = new JoinLinks(graph);
    this.estimates = estimates;
    graph.parts().forEach(part -> columns.addAll(estimates.of(part.plan()).columns()));
  }

  JoinLinks links() {
    return links;
  }

  Estimate whole() {
    Subset joined = of(0);
    for (int part = 1; part < graph.parts().size(); part++) {
      joined = Objects.requireNonNull(meet(joined, of(part))).result;
    }
    return new Estimate(joined.rows, Lists.map(graph.outputs(), columns::get));
  }

  Subset of(int part) {
    BitSet parts = new BitSet();
    parts.set(part);
    return new Subset(
        parts,
        links.touching(part),
        estimates.of(graph.parts().get(part).plan()).rows());
  }

  /** About how many rows the operators at the bottom of a plan work on. */
  double rowsRead(Plan plan) {
    return plan.inputs().isEmpty()
            || plan instanceof Plan.Limit
            || TableRead.of(plan).isPresent()
        ? estimates.of(plan).rows()
        : plan.inputs().stream().mapToDouble(this::rowsRead).sum();
  }

  /** How a subset is joined as the right side: INNER, unless it is a lone part of another type. */
  JoinType typeOf(Subset subset) {
    return subset.parts.cardinality() == 1
        ? graph.parts().get(subset.parts.nextSetBit(0)).type()
        : JoinType.INNER;
  }

  /** Null if they may not be joined, or not on these sides. */
  @Nullable
  Meeting meet(Subset left, Subset right) {
    JoinType type = typeOf(right);
    int part = right.parts.nextSetBit(0);
    if (typeOf(left) != JoinType.INNER
        || (type != JoinType.INNER && !JoinLinks.contains(left.parts, links.needs(part)))) {
      return null;
    }
    BitSet parts = union(left.parts, right.parts);
    BitSet shared = (BitSet) right.touching.clone();
    if (type == JoinType.INNER) {
      shared.and(left.touching);
    }
    List<JoinLinks.Link> decided = links.decidedBy(parts, shared);
    List<JoinLinks.Link> on = type == JoinType.INNER ? decided : links.on(part);
    List<JoinLinks.Link> after = type == JoinType.INNER ? List.of() : decided;
    List<JoinLinks.Link> keys = new ArrayList<>();
    List<Expr> others = new ArrayList<>();
    for (JoinLinks.Link link : on) {
      if (link.sideWithin(right.parts) >= 0) {
        keys.add(link);
      } else {
        others.add(link.condition());
      }
    }
    double pairs =
        Math.min(MOST_ROWS, left.rows * right.rows / keyValues(keys, left.parts, right.parts));
    double matches = pairs * selectivity.of(others);
    double rows = switch (type) {
      case SEMI -> Math.min(left.rows, matches);
      case ANTI -> Math.max(LEAST_UNMATCHED * left.rows, left.rows - matches);
      case LEFT -> Math.max(left.rows, matches);
      default -> matches;
    };
    rows *= selectivity.of(JoinLinks.conditions(after));
    return new Meeting(
        type,
        on,
        keys,
        after,
        pairs,
        new Subset(parts, union(left.touching, right.touching), Math.max(1, rows)));
  }

  /** How many values the join's key is drawn from. */
  private double keyValues(List<JoinLinks.Link> keys, BitSet left, BitSet right) {
    double product = 1;
    double largest = 1;
    for (JoinLinks.Link key : keys) {
      double distinct = Math.max(
          Spread.of(key.side(0), columns).distinct(),
          Spread.of(key.side(1), columns).distinct());
      product *= distinct;
      largest = Math.max(largest, distinct);
    }
    // Several columns that lead from one table to another are usually the key of one of them.
    return keys.size() < 2
        ? product
        : Math.max(largest, Math.min(product, linkedTableRows(keys, left, right)));
  }

  /** The size of the smallest table that has a column for each key, if each side has such a one. */
  private double linkedTableRows(List<JoinLinks.Link> keys, BitSet left, BitSet right) {
    BitSet common = links.partsThatEquate(keys.get(0));
    keys.forEach(key -> common.and(links.partsThatEquate(key)));
    if (!common.intersects(left) || !common.intersects(right)) {
      return Double.POSITIVE_INFINITY;
    }
    return common.stream()
        .mapToObj(part -> graph.parts().get(part).plan())
        .mapToDouble(plan -> estimates
            .of(TableRead.of(plan).<Plan>map(TableRead::scan).orElse(plan))
            .rows())
        .min()
        .orElseThrow();
  }

  private static BitSet union(BitSet a, BitSet b) {
    BitSet union = (BitSet) a.clone();
    union.or(b);
    return union;
  }
}
