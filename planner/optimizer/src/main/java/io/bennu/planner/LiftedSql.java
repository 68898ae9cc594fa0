package io.bennu.planner;

import io.bennu.api.type.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement with question marks in place of those literals that its plan cannot depend on, so
 * that statements which differ only in them can share a plan.
 *
 * @param values the {@link Values canonical value} for each question mark
 */
public record LiftedSql(String text, List<Object> values) {
  /**
   * Lifts the items of VALUES, the right sides in SET, and the right operands of comparisons,
   * BETWEEN, IN and LIKE in WHERE. It never fails, and touches no Calcite class.
   *
   * @return null if the statement has a question mark, or nothing to lift
   */
  public static @Nullable LiftedSql of(String sql, boolean phoenixMode) {
    return new LiteralLifter(sql, phoenixMode).lift();
  }
}
