package io.bennu.exec.join;

import io.bennu.api.Lists;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.JoinStrategy;
import io.bennu.api.plan.Plan;
import io.bennu.exec.keys.ScanPath;
import io.bennu.exec.narrow.Sieve;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** How a join runs: its {@link JoinStrategy}, as far as that applies to it. */
public enum JoinMethod {
  /** Tries every pair, or those that are {@link Candidates}. */
  LOOP,
  HASH,
  /** Holds the left, narrows the right by its keys, and then hashes what remains of the right. */
  NARROWED_HASH,
  LOOKUP,
  MERGE;

  /** The predicate accepts the parts of the plan that someone else runs. */
  public static JoinMethod of(Plan.Join join, Predicate<Plan> delegated) {
    if (join.keys().isEmpty()) {
      return LOOP;
    } else if (join.strategy() == JoinStrategy.HASH
        || join.type() == Plan.JoinType.FULL
        || !Lists.all(join.keys(), key -> key.left().portable() && key.right().portable())) {
      // Keys that are not portable become columns of the inputs, by which nothing can seek.
      return HASH;
    } else if (join.strategy() == JoinStrategy.MERGE) {
      return MERGE;
    } else if (join.type() == Plan.JoinType.RIGHT) {
      return HASH;
    }
    return canSeek(join.right(), rightKeys(join), delegated) ? LOOKUP : NARROWED_HASH;
  }

  /**
   * Whether values for some expressions over a plan turn into a few gets or ranges each, in a scan
   * that lies under filters, projections and the left inputs of lookups.
   */
  public static boolean canSeek(Plan plan, List<Expr> keys, Predicate<Plan> delegated) {
    ScanPath path = ScanPath.of(plan, delegated);
    if (path != null || delegated.test(plan)) {
      return path != null && path.canSeek(keys);
    }
    List<Expr> columns;
    if (plan instanceof Plan.Project) {
      columns = plan.expressions();
    } else if (plan instanceof Plan.Filter
        || (plan instanceof Plan.Join join && of(join, delegated) == LOOKUP)) {
      columns = Sieve.fieldsOf(plan.inputs().get(0).types());
    } else {
      return false;
    }
    List<Expr> below = IntStream.of(Sieve.sources(keys))
        .filter(column -> column >= 0 && column < columns.size())
        .mapToObj(columns::get)
        .toList();
    return canSeek(plan.inputs().get(0), below, delegated);
  }

  public static List<Expr> leftKeys(Plan.Join join) {
    return Lists.map(join.keys(), Plan.JoinKey::left);
  }

  public static List<Expr> rightKeys(Plan.Join join) {
    return Lists.map(join.keys(), Plan.JoinKey::right);
  }
}
