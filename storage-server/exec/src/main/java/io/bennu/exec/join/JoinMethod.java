package io.bennu.exec.join;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.JoinStrategy;
import io.bennu.api.plan.Plan;
import io.bennu.exec.keys.ScanPath;
import java.util.List;
import java.util.function.Predicate;

/** How a join runs: its {@link JoinStrategy}, as far as that applies to it. */
public enum JoinMethod {
  /** Tries every pair. */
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
        || !join.keys().stream().allMatch(key -> key.left().portable() && key.right().portable())) {
      // Only a plain hash join computes each row's key just once.
      return HASH;
    } else if (join.strategy() == JoinStrategy.MERGE) {
      return MERGE;
    } else if (join.type() == Plan.JoinType.RIGHT) {
      return HASH;
    }
    ScanPath right = ScanPath.of(join.right(), delegated);
    return right != null && right.canSeek(rightKeys(join)) ? LOOKUP : NARROWED_HASH;
  }

  public static List<Expr> leftKeys(Plan.Join join) {
    return join.keys().stream().map(Plan.JoinKey::left).toList();
  }

  public static List<Expr> rightKeys(Plan.Join join) {
    return join.keys().stream().map(Plan.JoinKey::right).toList();
  }
}
