package io.bennu.exec;

import io.bennu.api.ReadView;
import io.bennu.api.plan.Plan;
import io.bennu.exec.explain.PlanWriter;
import io.bennu.exec.measure.Meters;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The text of EXPLAIN. */
public final class PlanText {
  private PlanText() {}

  /**
   * Describes a plan as an indented tree, with each operator above its inputs.
   *
   * @param before {@link ReadView#UNBOUNDED}, or the CurrentSCN
   * @param parameters null to show each as {@code ?}
   */
  public static List<String> describe(
      Plan plan, long before, @Nullable Object @Nullable [] parameters) {
    return describe(plan, before, parameters, Meters.NONE);
  }

  /** Likewise, with what the meters have counted. */
  public static List<String> describe(
      Plan plan, long before, @Nullable Object @Nullable [] parameters, Meters meters) {
    return new PlanWriter(before, parameters, meters).write(plan);
  }
}
