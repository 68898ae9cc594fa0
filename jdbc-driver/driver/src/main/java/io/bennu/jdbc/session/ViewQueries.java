package io.bennu.jdbc.session;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Lists;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.error.SqlError;
import io.bennu.api.guard.QueryCompiler;
import io.bennu.api.plan.Plan;
import io.bennu.planner.PlannedStatement;
import io.bennu.planner.ResultColumn;
import io.bennu.planner.write.SequenceUse;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans the queries that a store in this process runs for the readers of views. */
public final class ViewQueries implements QueryCompiler {
  @Override
  public Query compile(Store store, String sql, long before, boolean withIndexes, Clock clock) {
    // With a client's zone, as on a server, it runs no Java function.
    Environment environment = new Environment(
        store, new SessionOptions(before, clock.phoenixMode(), "", false, clock.zone()));
    PlanCache.Text text = environment.plans().text(sql, "");
    SharedPlan plan =
        environment.plans().plan(withIndexes ? text : text.withoutIndexes(), Occasion.ANY_RUN);
    if (!plan.cacheable()) {
      throw SqlError.UNSUPPORTED.with("A store reads no SYSTEM table for a view.");
    }
    return new Planned(new Prepared(plan, environment));
  }

  private static final class Planned implements Query {
    private final Prepared prepared;
    private final Plan plan;
    private final Set<Long> tableIds;

    Planned(Prepared prepared) {
      this.prepared = prepared;
      this.plan = bound(requireNonNull(prepared.plan.source));
      this.tableIds = Stream.concat(Stream.of(plan), prepared.plan.subqueries.stream())
          .flatMap(each -> Plans.scans(each).stream())
          .map(scan -> scan.table().id())
          .collect(Collectors.toSet());
    }

    private Plan bound(Plan node) {
      if (SequenceUse.draws(node.expressions()).findAny().isPresent()) {
        throw SqlError.UNSUPPORTED.with("A store draws no sequence's values for a view.");
      }
      return node.withInputs(Lists.map(node.inputs(), this::bound))
          .mapExpressions(prepared.environment.sequences()::bind);
    }

    @Override
    public Plan plan() {
      return plan;
    }

    @Override
    public List<String> labels() {
      return Lists.map(
          ((PlannedStatement.Query) prepared.plan.statement).columns(), ResultColumn::label);
    }

    @Override
    public Set<Long> tableIds() {
      return tableIds;
    }

    @Override
    public int argumentCount() {
      return prepared.argumentCount;
    }

    @Override
    public @Nullable Object[] arguments(@Nullable Object[] values, ReadView view) {
      Parameters given = new Parameters(values.length);
      for (int i = 0; i < values.length; i++) {
        given.set(i, values[i]);
      }
      return prepared.arguments(given, 0, new Reading(view, null, () -> false));
    }
  }
}
