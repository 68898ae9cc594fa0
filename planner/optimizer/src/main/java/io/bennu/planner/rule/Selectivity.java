package io.bennu.planner.rule;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.exec.KeyFilters;
import io.bennu.planner.expr.Exprs;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Guesses what share of the rows meets a condition, taking its terms to be independent. */
final class Selectivity {
  /** A guess at how many values {@code = ANY(?)} is given. */
  static final int ARRAY_LENGTH = 10;

  private static final double UNKNOWN_SHARE = 0.3;

  /** Of a range with two ends, or a prefix, that cannot be placed among the column's values. */
  private static final double SLICE_SHARE = 0.002;

  private static final double PATTERN_SHARE = 0.05;
  private static final double SHARE_PER_PREFIX_LETTER = 0.5;

  private final List<Spread> columns;
  private boolean missedParameter;

  /** What a conjunction says of one value. An end that is there but not known is NaN. */
  private record Range(double low, double high) {
    Range and(Range other) {
      return new Range(Math.max(low, other.low), Math.min(high, other.high));
    }
  }

  Selectivity(List<Spread> columns) {
    this.columns = columns;
  }

  /** Whether a guess so far would have been better had a parameter's value been known. */
  boolean missedParameter() {
    return missedParameter;
  }

  double of(List<Expr> conjuncts) {
    double share = 1;
    Map<Expr, Range> ranges = new HashMap<>();
    for (Expr term : conjuncts) {
      Range range = range(term);
      if (range == null) {
        share *= of(term);
      } else {
        ranges.merge(term.operands().get(0), range, Range::and);
      }
    }
    for (Map.Entry<Expr, Range> range : ranges.entrySet()) {
      share *= within(Spread.of(range.getKey(), columns), range.getValue());
    }
    return share;
  }

  private double of(Expr term) {
    if (term.scalar()) {
      return Exprs.isStable(term) ? 1 : UNKNOWN_SHARE;
    }
    if (!(term instanceof Expr.Call call)) {
      return KeyFilters.listsInArray(term)
          ? Math.min(1, ARRAY_LENGTH * subject(term).shareOfOne())
          : UNKNOWN_SHARE;
    }
    List<Expr> operands = call.operands();
    return switch (call.operator()) {
      case AND -> of(operands);
      case OR -> anyOf(operands);
      case NOT -> Math.max(PATTERN_SHARE, 1 - of(List.of(operands.get(0))));
      case EQUAL -> equal(operands);
      case NOT_EQUAL -> Math.max(SLICE_SHARE, 1 - equal(operands));
      case IN -> Math.min(1, (operands.size() - 1) * subject(call).shareOfOne());
      case IS_NULL -> subject(call).nullShare();
      case IS_NOT_NULL -> 1 - subject(call).nullShare();
      case LIKE -> Math.max(subject(call).shareOfOne(), like(operands.get(1)));
      default -> UNKNOWN_SHARE;
    };
  }

  private Spread subject(Expr test) {
    return Spread.of(test.operands().get(0), columns);
  }

  private double anyOf(List<Expr> terms) {
    double none = 1;
    for (Expr term : terms) {
      none *= 1 - of(Exprs.conjuncts(term));
    }
    return 1 - none;
  }

  private double equal(List<Expr> sides) {
    Expr left = sides.get(0);
    double share = Math.min(
        Spread.of(left, columns).shareOfOne(), Spread.of(sides.get(1), columns).shareOfOne());
    // A function may map many values to one.
    return left instanceof Expr.Field ? share : Math.max(share, SLICE_SHARE);
  }

  private double like(Expr pattern) {
    if (!(value(pattern) instanceof String text)) {
      return SLICE_SHARE;
    }
    long prefix =
        text.chars().takeWhile(letter -> letter != '%' && letter != '_').count();
    return prefix == 0 ? PATTERN_SHARE : Math.pow(SHARE_PER_PREFIX_LETTER, (double) prefix + 1);
  }

  private @Nullable Range range(Expr term) {
    if (!(term instanceof Expr.Call call)
        || !call.operator().isComparison()
        || call.operator() == Operator.EQUAL
        || call.operator() == Operator.NOT_EQUAL
        || term.scalar()
        || !term.operands().get(1).scalar()) {
      return null;
    }
    double end = Double.isNaN(subject(term).min())
        ? Double.NaN
        : Spread.position(value(term.operands().get(1)));
    return call.operator() == Operator.LESS || call.operator() == Operator.LESS_OR_EQUAL
        ? new Range(Double.NEGATIVE_INFINITY, end)
        : new Range(end, Double.POSITIVE_INFINITY);
  }

  private static double within(Spread column, Range range) {
    double covered = Math.min(range.high, column.max()) - Math.max(range.low, column.min());
    double share = Math.max(0, covered) / (column.max() - column.min());
    if (Double.isNaN(share)) {
      share = Double.isInfinite(range.low) || Double.isInfinite(range.high)
          ? UNKNOWN_SHARE
          : SLICE_SHARE;
    }
    return Math.min(1, (1 - column.nullShare()) * share + column.shareOfOne());
  }

  private @Nullable Object value(Expr scalar) {
    missedParameter |= Constants.hasParameter(scalar);
    return Constants.literal(scalar).map(Expr.Literal::value).orElse(null);
  }
}
