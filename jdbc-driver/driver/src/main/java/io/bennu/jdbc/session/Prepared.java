package io.bennu.jdbc.session;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Store;
import io.bennu.exec.Scalar;
import io.bennu.planner.PlannedStatement;
import org.jspecify.annotations.Nullable;

/** A shared plan, with the parts that belong to one session. */
final class Prepared {
  final SharedPlan plan;
  final int parameterCount;
  private final Store store;
  private final SessionOptions options;
  private final Scalar[] derived;
  private @Nullable PlanRunner runner;
  private @Nullable RowWriter writer;

  Prepared(SharedPlan plan, Store store, SessionOptions options) {
    this.plan = plan;
    this.store = store;
    this.options = options;
    parameterCount = plan.statement.parameterTypes().size();
    derived = plan.statement.derivedParameters().stream().map(Scalar::of).toArray(Scalar[]::new);
  }

  PlanRunner runner() {
    if (runner == null) {
      runner = new PlanRunner(requireNonNull(plan.source), store);
    }
    return runner;
  }

  /** Only for a statement that writes rows. */
  RowWriter writer() {
    if (writer == null) {
      writer = new RowWriter((PlannedStatement.Modify) plan.statement, options.phoenixMode());
    }
    return writer;
  }

  /** The plan's parameters for one execution: a row of values, the start time, the derived ones. */
  @Nullable
  Object[] arguments(Parameters values, int row) {
    @Nullable Object[] arguments = new Object[parameterCount + 1 + derived.length];
    for (int i = 0; i < parameterCount; i++) {
      arguments[i] = values.value(row * parameterCount + i);
    }
    if (plan.usesStartTime) {
      arguments[parameterCount] = options.now();
    }
    for (int i = 0; i < derived.length; i++) {
      arguments[parameterCount + 1 + i] = derived[i].evaluate(arguments);
    }
    return arguments;
  }
}
