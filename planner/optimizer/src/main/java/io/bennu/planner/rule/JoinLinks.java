package io.bennu.planner.rule;

import io.bennu.api.Lists;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.planner.expr.Exprs;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Says which conditions of a {@link JoinGraph} are applied when two sets of its parts meet. */
final class JoinLinks {
  /** The most columns between each two of which an equality is inferred. */
  private static final int LARGEST_CLIQUE = 12;

  /**
   * One conjunct.
   *
   * @param set the equalities within one set of equal columns share a number, and any one of them
   *     does for a join; any other conjunct has -1
   * @param sides the parts that each side of an equality reads; empty for any other conjunct
   */
  record Link(Expr condition, BitSet parts, int set, List<BitSet> sides) {
    /** The side that reads just these parts, if the other reads none of them; else -1. */
    int sideWithin(BitSet within) {
      for (int side = 0; side < sides.size(); side++) {
        if (contains(within, sides.get(side)) && !within.intersects(sides.get(1 - side))) {
          return side;
        }
      }
      return -1;
    }

    Expr side(int side) {
      return JoinKeys.equality(condition).orElseThrow().operands().get(side);
    }
  }

  private final JoinGraph graph;
  private final List<Link> links = new ArrayList<>();
  private final List<List<Link>> ons = new ArrayList<>();
  private final List<BitSet> needs = new ArrayList<>();
  private final List<BitSet> touching = new ArrayList<>();

  JoinLinks(JoinGraph graph) {
    this.graph = graph;
    Set<Expr> inSets = new HashSet<>();
    for (List<Expr.Field> set : new EqualColumns(graph.conjuncts()).all()) {
      if (set.size() > 2 && set.size() <= LARGEST_CLIQUE && inSeparateInnerParts(set)) {
        addClique(set);
        inSets.addAll(set);
      }
    }
    for (Expr term : graph.conjuncts()) {
      if (!Exprs.is(term, Operator.EQUAL)
          || !EqualColumns.equatesColumns(term)
          || !inSets.contains(term.operands().get(0))) {
        links.add(link(term, -1));
      }
    }
    for (JoinGraph.Part part : graph.parts()) {
      BitSet needed = graph.partsOf(Exprs.and(part.on()));
      needed.clear(needs.size());
      needs.add(needed);
      ons.add(Lists.map(part.on(), term -> link(term, -1)));
      touching.add(new BitSet());
    }
    for (int i = 0; i < links.size(); i++) {
      for (int part : Plans.places(links.get(i).parts)) {
        touching.get(part).set(i);
      }
    }
  }

  private boolean inSeparateInnerParts(List<Expr.Field> set) {
    return set.stream()
            .map(column -> graph.ownerOf(column.index()))
            .filter(part -> graph.parts().get(part).isInner())
            .distinct()
            .count()
        == set.size();
  }

  private void addClique(List<Expr.Field> set) {
    int number = links.size();
    for (int i = 0; i < set.size(); i++) {
      for (int j = 0; j < i; j++) {
        links.add(link(Exprs.predicate(Operator.EQUAL, set.get(j), set.get(i)), number));
      }
    }
  }

  private Link link(Expr condition, int set) {
    List<BitSet> sides = Lists.map(
        JoinKeys.equality(condition).map(Expr::operands).orElse(List.of()), graph::partsOf);
    return new Link(
        condition,
        graph.partsOf(condition),
        set,
        Lists.any(sides, BitSet::isEmpty) ? List.of() : sides);
  }

  /** The numbers of the conjuncts that read a part. */
  BitSet touching(int part) {
    return touching.get(part);
  }

  /** Those of the numbered conjuncts that these parts decide, without any that is redundant. */
  List<Link> decidedBy(BitSet parts, BitSet numbers) {
    List<Link> decided = new ArrayList<>();
    BitSet sets = new BitSet();
    for (int i = numbers.nextSetBit(0); i >= 0; i = numbers.nextSetBit(i + 1)) {
      Link link = links.get(i);
      if (contains(parts, link.parts) && (link.set < 0 || !sets.get(link.set))) {
        decided.add(link);
        if (link.set >= 0) {
          sets.set(link.set);
        }
      }
    }
    return decided;
  }

  /** The parts with a value that an equality, or its set of equal columns, makes equal. */
  BitSet partsThatEquate(Link equality) {
    BitSet parts = (BitSet) equality.parts.clone();
    for (int i = equality.set;
        i >= 0 && i < links.size() && links.get(i).set == equality.set;
        i++) {
      parts.or(links.get(i).parts);
    }
    return parts;
  }

  /** The conjuncts that no join applies, as they read no more than one inner part. */
  List<Expr> leftOver() {
    return conditions(Lists.filter(
        links,
        link -> link.parts.isEmpty()
            || (link.parts.cardinality() == 1
                && graph.parts().get(link.parts.nextSetBit(0)).isInner())));
  }

  /** The condition of a part that is not an inner one. */
  List<Link> on(int part) {
    return ons.get(part);
  }

  /** The parts that must be there before this one is joined. */
  BitSet needs(int part) {
    return needs.get(part);
  }

  static List<Expr> conditions(List<Link> links) {
    return Lists.map(links, Link::condition);
  }

  static boolean contains(BitSet all, BitSet some) {
    for (int i = some.nextSetBit(0); i >= 0; i = some.nextSetBit(i + 1)) {
      if (!all.get(i)) {
        return false;
      }
    }
    return true;
  }
}
