package io.bennu.engine;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Cursor;
import io.bennu.api.PreparedPlan;
import io.bennu.api.ReadView;
import io.bennu.api.plan.Plan;
import io.bennu.engine.blob.Admission;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Readers;
import io.bennu.exec.CompiledPlan;
import io.bennu.exec.measure.Meters;
import io.bennu.exec.spill.Workspace;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A plan of one session, ready to run many times. */
final class PreparedQuery implements PreparedPlan {
  /** One of its scans. The extent is null if that reads the present. */
  record Input(Table table, Plan.Scan scan, @Nullable PreparedExtent extent) {}

  final Engine engine;
  final Session session;
  final Readers.Pins pins;
  final List<Input> present = new ArrayList<>();
  final List<Input> others = new ArrayList<>();
  final Plan plan;
  final CompiledPlan compiled;
  private boolean noCache;

  /** The plan must be {@link Access#confine confined} already. */
  PreparedQuery(Engine engine, Session session, Readers.Pins pins, Plan plan) {
    this.engine = engine;
    this.session = session;
    this.pins = pins;
    this.plan = plan;
    addInputs(plan);
    this.compiled = compile(
        plan,
        Meters.NONE,
        Workspace.forQueries(
            engine.resources().budget(), engine.spillFolder(), session.accounts()));
  }

  CompiledPlan compile(Plan same, Meters meters, Workspace workspace) {
    return engine.cluster() == null
        ? CompiledPlan.of(same, part -> false, meters).in(workspace)
        : CompiledPlan.withFragments(same, meters, workspace);
  }

  private void addInputs(Plan plan) {
    if (plan instanceof Plan.Scan scan) {
      noCache |= scan.noCache();
      Table table = session.access().table(scan.table().id());
      if (scan.extent().isPresent()) {
        present.add(new Input(table, scan, null));
      } else {
        Access.requireHistory(table);
        others.add(new Input(table, scan, PreparedExtent.of(engine, table, scan)));
      }
    }
    plan.inputs().forEach(this::addInputs);
  }

  /** For one scan. */
  Admission admission() {
    return noCache ? Admission.NEVER : Admission.ofScan();
  }

  @Override
  public Cursor open(@Nullable Object[] parameters, ReadView view) {
    session.requireOpen();
    if (view.before() != ReadView.UNBOUNDED) {
      engine.parts().timeline().settleWhole(view.before());
    }
    List<PreparedExtent.Bound> extents = others.isEmpty()
        ? List.of()
        : others.stream()
            .map(input -> requireNonNull(input.extent).bind(parameters, view.before()))
            .toList();
    return new RunningQuery(this, view).start(parameters, extents);
  }
}
