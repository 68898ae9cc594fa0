package io.bennu.api.admin;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The answer to a {@link MonitorRequest}. */
public sealed interface MonitorReply extends AdminReply {
  /**
   * Each has a {@link io.bennu.api.type.Values canonical value} for each of the
   * {@link LiveView#columns}. A time is a true instant, which the planner puts in the client's
   * zone.
   */
  record Rows(List<List<@Nullable Object>> all) implements MonitorReply {}

  /** Without the runs that failed to open, or whose figures would tell of hidden rows. */
  record Measured(List<MeasuredRun> runs) implements MonitorReply {}

  /** Each operator comes before its inputs. */
  record MeasuredRun(int number, List<Measures> operators) {}
}
