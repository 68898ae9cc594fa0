package io.bennu.planner.rule;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableStatistics;
import io.bennu.api.catalog.TableStatistics.ColumnStatistics;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Extent;
import io.bennu.api.plan.Plan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** How many rows a plan is thought to return, and what its columns hold. */
record Estimate(double rows, List<Spread> columns) {
  /** Without statistics, a column that is not the key is taken to have each value this often. */
  private static final double ROWS_PER_VALUE = 10;

  /** Assumed of a scan of versions, so that a join would rather hold its other side. */
  private static final double VERSIONS_PER_ROW = 4;

  /** Assumed of a change feed, which is usually read from a recent position. */
  private static final double ROWS_PER_CHANGE = 1000;

  Estimate {
    rows = Math.max(1, rows);
  }

  static Estimate of(Plan.Scan scan, TableStatistics statistics) {
    return of(scan, statistics, scan.table().key().size() - 1);
  }

  /** The first {@code coarseParts} of the key are taken to have few values, if nothing is known. */
  static Estimate of(Plan.Scan scan, TableStatistics statistics, int coarseParts) {
    double rows = (double) statistics.rows();
    if (scan.extent() instanceof Extent.Changes) {
      return ofUnknownColumns(1 + rows / ROWS_PER_CHANGE, scan);
    }
    TableSchema table = scan.table();
    List<Spread> columns = new ArrayList<>();
    for (Column column : scan.columns()) {
      ColumnStatistics known = statistics.columns().get(column.id());
      int part = table.keyIndex(column);
      if (known != null) {
        columns.add(Spread.of(known));
      } else if (part >= 0 && part < coarseParts) {
        columns.add(Spread.of(Math.sqrt(rows)));
      } else {
        columns.add(Spread.of(part == 0 && table.key().size() == 1 ? rows : rows / ROWS_PER_VALUE));
      }
    }
    boolean versions =
        scan.extent() instanceof Extent.Period || scan.extent() instanceof Extent.AllVersions;
    return new Estimate(versions ? rows * VERSIONS_PER_ROW : rows, columns);
  }

  static Estimate ofUnknownColumns(double rows, Plan plan) {
    return new Estimate(rows, Collections.nCopies(plan.types().size(), Spread.of(rows)));
  }

  Estimate withRows(double count) {
    return new Estimate(count, columns);
  }

  Estimate project(List<Expr> expressions) {
    return new Estimate(
        rows, expressions.stream().map(expr -> Spread.of(expr, columns)).toList());
  }

  /** With unknown columns added, up to the plan's width. */
  Estimate widenedTo(Plan plan) {
    int added = plan.types().size() - columns.size();
    return new Estimate(rows, Plans.both(columns, Collections.nCopies(added, Spread.UNKNOWN)));
  }
}
