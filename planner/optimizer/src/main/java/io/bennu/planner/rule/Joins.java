package io.bennu.planner.rule;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Plan.JoinType;
import io.bennu.planner.expr.Exprs;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Moves conditions into and through a join, and puts its smaller side on the right. */
final class Joins {
  private Joins() {}

  static Plan push(Plan.Join join, List<Expr> above, Estimates estimates) {
    int width = join.left().types().size();
    JoinType type = narrowed(join.type(), above, width);
    if (type == JoinType.INNER) {
      return new JoinOrder(estimates).arrange(join, above);
    }
    boolean keepsLeft = type != JoinType.RIGHT;
    boolean keepsRight = type == JoinType.RIGHT || type == JoinType.FULL;
    List<Expr> onLeft = new ArrayList<>();
    List<Expr> onRight = new ArrayList<>();
    // WHERE can filter a side that is never padded with NULLs, and ON one that is never kept.
    List<Expr> after =
        distribute(above, width, keepsRight ? null : onLeft, keepsLeft ? null : onRight);
    List<Expr> on = distribute(
        Conditions.conjuncts(join.residual()),
        width,
        keepsLeft ? null : onLeft,
        keepsRight ? null : onRight);
    Plan left = FilterPushdown.push(join.left(), onLeft, estimates);
    Plan right = FilterPushdown.push(join.right(), onRight, estimates);
    return FilterPushdown.place(smallerRight(type, left, right, on, estimates), after);
  }

  /** A join with these columns and rows, which holds the smaller of the two in memory. */
  static Plan smallerRight(
      JoinType type, Plan left, Plan right, List<Expr> on, Estimates estimates) {
    if (type == JoinType.SEMI
        || type == JoinType.ANTI
        || estimates.of(right) <= estimates.of(left)) {
      return JoinKeys.join(type, left, right, on);
    }
    int leftWidth = left.types().size();
    int rightWidth = right.types().size();
    IntUnaryOperator moved = field -> field < leftWidth ? field + rightWidth : field - leftWidth;
    JoinType mirrored = switch (type) {
      case LEFT -> JoinType.RIGHT;
      case RIGHT -> JoinType.LEFT;
      default -> type;
    };
    Plan swapped = JoinKeys.join(
        mirrored,
        right,
        left,
        on.stream().map(term -> Exprs.renumber(term, moved)).toList());
    return Plans.pick(
        swapped, IntStream.range(0, leftWidth + rightWidth).map(moved).boxed().toList());
  }

  /** The type without the padded rows that the conditions above would drop. */
  private static JoinType narrowed(JoinType type, List<Expr> above, int width) {
    if (type == JoinType.SEMI || type == JoinType.ANTI) {
      return type;
    }
    boolean keepsLeft = (type == JoinType.LEFT || type == JoinType.FULL)
        && !rejects(above, field -> field >= width);
    boolean keepsRight = (type == JoinType.RIGHT || type == JoinType.FULL)
        && !rejects(above, field -> field < width);
    if (keepsLeft) {
      return keepsRight ? JoinType.FULL : JoinType.LEFT;
    }
    return keepsRight ? JoinType.RIGHT : JoinType.INNER;
  }

  private static boolean rejects(List<Expr> conjuncts, IntPredicate nullFields) {
    return conjuncts.stream().anyMatch(term -> Conditions.rejectsNulls(term, nullFields));
  }

  /** Hands conjuncts on one side to that side's list, if it has one, and returns the others. */
  private static List<Expr> distribute(
      List<Expr> conjuncts, int width, @Nullable List<Expr> left, @Nullable List<Expr> right) {
    List<Expr> others = new ArrayList<>();
    for (Expr conjunct : conjuncts) {
      boolean stable = Exprs.isStable(conjunct);
      if (stable && left != null && Conditions.readsOnly(conjunct, 0, width)) {
        left.add(conjunct);
      } else if (stable
          && right != null
          && Conditions.readsOnly(conjunct, width, Integer.MAX_VALUE)) {
        right.add(Exprs.renumber(conjunct, field -> field - width));
      } else {
        others.add(conjunct);
      }
    }
    return others;
  }
}
