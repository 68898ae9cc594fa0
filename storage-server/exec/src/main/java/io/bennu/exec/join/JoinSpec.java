package io.bennu.exec.join;

import io.bennu.api.Lists;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.expr.Condition;
import io.bennu.exec.expr.Kernel;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.Run;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What every way of running one join needs, compiled. Immutable. */
final class JoinSpec {
  static final String USER = "A join";

  final Plan.JoinType type;
  final Side left;
  final Side right;

  /** Empty unless it has no keys, and its condition limits which rows can meet. */
  final List<Reach> reaches;

  private final boolean[] nullsMatch;
  private final Condition.@Nullable Factory residual;

  /** One input, and its half of each key. */
  static final class Side {
    final List<DataType> types;
    final List<DataType> keyTypes;

    /** The column that each key is, or -1. */
    final int[] keyColumns;

    private final List<Kernel.Factory> keys;

    Side(Plan input, List<Expr> keys) {
      this.types = input.types();
      this.keyTypes = Lists.map(keys, Expr::type);
      this.keyColumns = Sieve.sources(keys);
      this.keys = Lists.map(keys, Kernel::compile);
    }

    Kernel[] keys(Run run) {
      return Kernel.bindAll(keys, run.bindings());
    }
  }

  JoinSpec(Plan.Join plan) {
    type = plan.type();
    left = new Side(plan.left(), JoinMethod.leftKeys(plan));
    right = new Side(plan.right(), JoinMethod.rightKeys(plan));
    nullsMatch = new boolean[plan.keys().size()];
    for (int key = 0; key < nullsMatch.length; key++) {
      nullsMatch[key] = plan.keys().get(key).nullsMatch();
    }
    Expr condition = plan.residual();
    residual = condition == null ? null : Condition.compile(condition);
    reaches = condition == null || nullsMatch.length > 0 || !condition.portable()
        ? List.of()
        : Reach.of(condition, left.types.size());
  }

  /** Whether it returns left rows rather than pairs. */
  boolean leftOnly() {
    return type == Plan.JoinType.SEMI || type == Plan.JoinType.ANTI;
  }

  /** Whether it returns a left row without a partner, with NULLs for one. */
  boolean padsLeft() {
    return type == Plan.JoinType.LEFT || type == Plan.JoinType.FULL;
  }

  boolean keepsRight() {
    return type == Plan.JoinType.RIGHT || type == Plan.JoinType.FULL;
  }

  /** Whether a left row without a partner plays no part in the result. */
  boolean dropsUnmatchedLeft() {
    return !padsLeft() && type != Plan.JoinType.ANTI;
  }

  /** Whether only the right's keys matter, and not its rows. */
  boolean needsOnlyKeys() {
    return leftOnly() && residual == null;
  }

  int pairWidth() {
    return left.types.size() + right.types.size();
  }

  @Nullable
  Condition residual(Run run) {
    return residual == null ? null : residual.bindLazily(run.bindings());
  }

  /** The keys without those that hold a NULL which matches nothing. */
  Batch matchable(Batch keys) {
    Batch usable = keys;
    for (int key = 0; key < nullsMatch.length; key++) {
      if (!nullsMatch[key] && keys.column(key).nulls() != null) {
        usable = Batches.withoutNulls(usable, keys.column(key), new int[keys.rowCount()]);
      }
    }
    return usable;
  }

  /** The part of the caller's sieve that the left input may apply. */
  Sieve onLeft(Sieve sieve) {
    if (keepsRight() || sieve.keySets().isEmpty()) {
      return Sieve.NONE;
    }
    return sieve.keysThrough(sources(left, 0, right, left.types.size()));
  }

  /** The part that the right input may apply, which must never turn a pair into a padded row. */
  Sieve onRight(Sieve sieve) {
    if (keepsRight() || !dropsUnmatchedLeft() || sieve.keySets().isEmpty()) {
      return Sieve.NONE;
    }
    return sieve.keysThrough(sources(right, left.types.size(), left, 0));
  }

  /** For each column of a pair, the column of one side that has the same value, or -1. */
  private int[] sources(Side side, int offset, Side other, int otherOffset) {
    int[] sources = new int[pairWidth()];
    Arrays.fill(sources, -1);
    for (int key = 0; key < nullsMatch.length && dropsUnmatchedLeft(); key++) {
      if (other.keyColumns[key] >= 0) {
        sources[otherOffset + other.keyColumns[key]] = side.keyColumns[key];
      }
    }
    for (int column = 0; column < side.types.size(); column++) {
      sources[offset + column] = column;
    }
    return sources;
  }
}
