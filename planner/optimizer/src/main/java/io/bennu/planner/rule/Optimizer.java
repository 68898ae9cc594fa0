package io.bennu.planner.rule;

import io.bennu.api.catalog.TableSchema;
import io.bennu.api.plan.Plan;
import java.util.function.ToLongFunction;

/** Runs the passes over a plan whose joins have their whole condition as the residual. */
public final class Optimizer {
  private Optimizer() {}

  /** The row counts are asked for only if the plan has a join. */
  public static Plan optimize(Plan plan, ToLongFunction<TableSchema> rowCounts) {
    Plan pushed = FilterPushdown.apply(ProjectMerging.apply(plan), new Estimates(rowCounts));
    Plan ordered = ScanOrder.apply(pushed, true);
    return ProjectMerging.apply(LateProjection.apply(ColumnPruning.apply(ordered)));
  }
}
