package io.bennu.jdbc.session;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Cursor;
import io.bennu.api.Lists;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.error.SqlError;
import io.bennu.api.guard.QueryCompiler;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.planner.PlannedStatement;
import io.bennu.planner.ResultColumn;
import io.bennu.planner.write.SequenceUse;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans the SQL that a store in this process runs on a user's behalf. */
public final class ViewQueries implements QueryCompiler {
  @Override
  public Query compile(Store store, String sql, long before, boolean withIndexes, Clock clock) {
    Environment environment = environment(store, before, clock);
    PlanCache.Text text = environment.plans().text(sql, "");
    SharedPlan plan =
        environment.plans().plan(withIndexes ? text : text.withoutIndexes(), Occasion.ANY_RUN);
    if (!plan.cacheable()) {
      throw SqlError.UNSUPPORTED.with("A store reads no SYSTEM table for a view.");
    }
    return new Planned(new Prepared(plan, environment));
  }

  @Override
  public Supplier<@Nullable Object> scalar(Store store, String sql, Clock clock) {
    // A kept text is never in Phoenix's mode, whose clock is GMT's.
    Clock plain = new Clock(clock.phoenixMode() ? ZoneOffset.UTC : clock.zone(), false);
    Environment environment = environment(store, ReadView.UNBOUNDED, plain);
    PlanCache plans = environment.plans();
    Prepared query =
        new Prepared(plans.plan(plans.text("SELECT " + sql, ""), Occasion.ANY_RUN), environment);
    DataType type = requireNonNull(query.plan.source).types().get(0);
    return () -> {
      Reading now = new Reading(ReadView.LATEST, null, () -> false);
      try (Cursor cursor = query.open(new Parameters(0), 0, now)) {
        Batch row = cursor.next();
        return row == null ? null : row.column(0).box(type, row.position(0));
      }
    };
  }

  /** With a client's zone, as on a server, it runs no Java function. */
  private static Environment environment(Store store, long before, Clock clock) {
    return new Environment(
        store, new SessionOptions(before, clock.phoenixMode(), "", false, clock.zone()));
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
