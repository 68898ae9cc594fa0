package io.bennu.jdbc.session;

import io.bennu.api.Cursor;
import io.bennu.api.PreparedPlan;
import io.bennu.api.Store;
import io.bennu.api.admin.MonitorReply;
import io.bennu.api.admin.MonitorRequest;
import io.bennu.api.plan.Plan;
import io.bennu.api.vector.Batch;
import io.bennu.exec.PlanText;
import io.bennu.exec.explain.MeasureText;
import io.bennu.exec.measure.Meters;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of EXPLAIN ANALYZE: it joins what the driver measures with what the store does. */
final class Analysis {
  /** A plan as it runs, or a part of one. */
  private record Metered(Plan plan, Meters meters) {}

  private final Environment environment;
  private final IdentityHashMap<Plan, Metered> byPlan = new IdentityHashMap<>();

  /** In the order in which the store was asked to measure them. */
  private final List<Metered> inStore = new ArrayList<>();

  /** The statement's plan, or its variant without indexes if that was opened in its place. */
  SharedPlan opened;

  Analysis(Prepared statement) {
    this.environment = statement.environment;
    this.opened = statement.plan;
  }

  PlanRunner runner(Plan plan) {
    Plan distinct = plan.withDistinctScans();
    Meters meters = Meters.of(distinct, false);
    byPlan.put(plan, new Metered(distinct, meters));
    return new PlanRunner(
        distinct,
        environment.store(),
        environment.sequences(),
        meters,
        part -> measured(new Metered(part, meters)));
  }

  private PreparedPlan measured(Metered part) {
    Store store = environment.store();
    PreparedPlan prepared = store.prepare(part.plan);
    return (parameters, view) -> {
      store.administer(new MonitorRequest.MeasureNext(inStore.size()));
      inStore.add(part);
      return prepared.open(parameters, view);
    };
  }

  /** Reads all of the rows and drops them. Returns a line that says how many, and in what time. */
  String run(Supplier<Cursor> opener) {
    long start = System.nanoTime();
    long count = 0;
    try (Cursor rows = opener.get()) {
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        count += batch.rowCount();
      }
    }
    String total = "TOTAL " + MeasureText.rowsIn(count, System.nanoTime() - start);
    if (!inStore.isEmpty()) {
      ((MonitorReply.Measured) environment.store().administer(new MonitorRequest.TakeMeasures()))
          .runs()
          .forEach(this::report);
    }
    return total;
  }

  private void report(MonitorReply.MeasuredRun run) {
    Metered part = inStore.get(run.number());
    part.meters.report(part.plan, run.operators());
  }

  /** As {@link PlanText#describe}, with the figures of the plan if it ran. */
  List<String> describe(Plan plan, long before, @Nullable Object @Nullable [] arguments) {
    Metered ran = byPlan.getOrDefault(plan, new Metered(plan, Meters.NONE));
    return PlanText.describe(ran.plan, before, arguments, ran.meters);
  }
}
