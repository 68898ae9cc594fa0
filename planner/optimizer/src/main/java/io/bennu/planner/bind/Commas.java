package io.bennu.planner.bind;

import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** In SQL a comma binds less tightly than JOIN, but Calcite's grammar gives the two one rank. */
final class Commas {
  private Commas() {}

  /** Makes {@code a, b JOIN c} into {@code a, (b JOIN c)} where that changes its meaning. */
  static SqlJoin last(SqlJoin join) {
    boolean matters = join.getJoinType() == JoinType.RIGHT
        || join.getJoinType() == JoinType.FULL
        || join.getConditionType() == JoinConditionType.USING
        || join.isNatural();
    Deque<SqlJoin> above = new ArrayDeque<>();
    for (SqlNode node = join; matters && node instanceof SqlJoin next; node = next.getLeft()) {
      if (next.getJoinType() == JoinType.COMMA) {
        SqlNode right = next.getRight();
        for (SqlJoin later : above) {
          right = join(later, right, later.getRight(), later.getCondition());
        }
        return join(next, next.getLeft(), right, null);
      }
      above.push(next);
    }
    return join;
  }

  /** A join of the same kind as the given one. */
  private static SqlJoin join(
      SqlJoin kind, SqlNode left, SqlNode right, @Nullable SqlNode condition) {
    return new SqlJoin(
        kind.getParserPosition(),
        left,
        kind.isNaturalNode(),
        kind.getJoinTypeNode(),
        right,
        kind.getConditionTypeNode(),
        condition);
  }
}
