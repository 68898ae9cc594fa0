package io.bennu.exec.join;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.exec.expr.Exprs;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The join over rows as they are read from disk. Its left has two more columns: the place, and the
 * row's number in its partition. Its right has only the keys, if those are all that matter.
 *
 * @param block what is done with one block of several, which cannot tell that a row has no partner
 */
record SpilledSpecs(JoinSpec whole, JoinSpec block) {
  static SpilledSpecs of(Plan.Join plan, JoinSpec spec) {
    Plan.JoinType inBlock = spec.leftOnly()
        ? Plan.JoinType.SEMI
        : spec.keepsRight() ? Plan.JoinType.RIGHT : Plan.JoinType.INNER;
    return new SpilledSpecs(onDisk(plan, spec, plan.type()), onDisk(plan, spec, inBlock));
  }

  private static JoinSpec onDisk(Plan.Join plan, JoinSpec spec, Plan.JoinType type) {
    List<DataType> left = new ArrayList<>(spec.left.types);
    Collections.addAll(left, DataType.BIGINT, DataType.BIGINT);
    List<DataType> right = spec.needsOnlyKeys() ? spec.right.keyTypes : spec.right.types;
    List<Plan.JoinKey> keys = new ArrayList<>(plan.keys());
    for (int i = 0; spec.needsOnlyKeys() && i < keys.size(); i++) {
      Plan.JoinKey key = keys.get(i);
      keys.set(i, new Plan.JoinKey(key.left(), new Expr.Field(i, right.get(i)), key.nullsMatch()));
    }
    int width = spec.left.types.size();
    Expr residual = plan.residual();
    return new JoinSpec(new Plan.Join(
        type,
        new Plan.Rows(left, List.of()),
        new Plan.Rows(right, List.of()),
        keys,
        residual == null ? null : Exprs.moveFields(residual, i -> i < width ? i : i + 2)));
  }

  /** Of the left on disk, which lacks the rows' numbers. */
  List<DataType> leftTypes() {
    return whole.left.types.subList(0, whole.left.types.size() - 1);
  }
}
