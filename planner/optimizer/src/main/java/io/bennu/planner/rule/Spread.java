package io.bennu.planner.rule;

import io.bennu.api.catalog.TableStatistics.ColumnStatistics;
import io.bennu.api.plan.Expr;
import io.bennu.planner.expr.Exprs;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the values of a column are thought to be spread.
 *
 * @param distinct how many values the rows are drawn from, which may be more than there are rows
 * @param min as a {@link #position}; NaN if it is not known, like {@code max}
 */
record Spread(double distinct, double nullShare, double min, double max) {
  private static final double USUAL_NULL_SHARE = 0.001;

  static final Spread UNKNOWN = of(200);

  static Spread of(double distinct) {
    return new Spread(Math.max(1, distinct), USUAL_NULL_SHARE, Double.NaN, Double.NaN);
  }

  static Spread of(ColumnStatistics column) {
    return new Spread(
        Math.max(1, column.distinct()),
        column.nullFraction(),
        position(column.min()),
        position(column.max()));
  }

  /** That of an expression over columns with these spreads. */
  static Spread of(Expr expr, List<Spread> columns) {
    if (expr instanceof Expr.Field field) {
      return columns.get(field.index());
    }
    return of(Exprs.usedFields(expr).stream()
        .mapToDouble(field -> columns.get(field).distinct)
        .max()
        .orElse(1));
  }

  /** Where a number or a time lies on a line. NaN for any other value. */
  static double position(@Nullable Object value) {
    if (value instanceof Instant time) {
      return (double) time.toEpochMilli();
    }
    return value instanceof Number number ? number.doubleValue() : Double.NaN;
  }

  /** The share of the rows that have any one value. */
  double shareOfOne() {
    return (1 - nullShare) / distinct;
  }

  /** What is left after a test of this column has kept a share of the rows. */
  Spread narrowed(double share) {
    return new Spread(Math.max(1, distinct * share), nullShare, min, max);
  }
}
