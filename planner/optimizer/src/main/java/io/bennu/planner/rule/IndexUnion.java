package io.bennu.planner.rule;

import io.bennu.api.Lists;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Plan.Direction;
import io.bennu.planner.expr.Exprs;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Serves {@code a = 1 OR b = 2} by one index for each alternative. */
final class IndexUnion {
  private static final int MOST_ALTERNATIVES = 8;
  private static final int MOST_TRIED = 4;

  private IndexUnion() {}

  /** Empty unless that is cheaper than the best single path. */
  static Optional<Plan> of(TableRead read, AccessPath single, AccessPaths paths) {
    List<Expr> conjuncts = read.conjuncts();
    if (!Lists.any(conjuncts, IndexUnion::canSplit)
        || !read.isStable()
        || single.narrows()
        || !paths.hasIndexes(read)) {
      return Optional.empty();
    }
    return IntStream.range(0, conjuncts.size())
        .filter(at -> canSplit(conjuncts.get(at)))
        .limit(MOST_TRIED)
        .mapToObj(at -> branches(read, at, paths))
        .filter(branches -> !branches.isEmpty()
            && branches.stream().mapToDouble(branch -> paths.cost(read, branch)).sum()
                < paths.cost(read, single))
        .findFirst()
        .map(branches -> new Plan.Concat(
            branches.stream().map(branch -> branch.plan(Direction.ANY)).toList()));
  }

  private static boolean canSplit(Expr conjunct) {
    return Exprs.is(conjunct, Operator.OR) && conjunct.operands().size() <= MOST_ALTERNATIVES;
  }

  /** Each leaves out the rows of those before it. Empty if one of them would read every row. */
  private static List<AccessPath> branches(TableRead read, int at, AccessPaths paths) {
    List<AccessPath> branches = new ArrayList<>();
    List<Expr> notEarlier = new ArrayList<>();
    for (Expr alternative : read.conjuncts().get(at).operands()) {
      List<Expr> conjuncts = new ArrayList<>(read.conjuncts());
      conjuncts.remove(at);
      conjuncts.addAll(at, Plans.both(notEarlier, Exprs.conjuncts(alternative)));
      AccessPath branch = paths.best(
          new TableRead(read.scan(), conjuncts, read.outputs()), Double.POSITIVE_INFINITY);
      if (!branch.narrows()) {
        return List.of();
      }
      branches.add(branch);
      notEarlier.add(Exprs.predicate(Operator.NOT, Exprs.predicate(Operator.IS_TRUE, alternative)));
    }
    return branches;
  }
}
