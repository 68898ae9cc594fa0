package io.bennu.jdbc.session;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Cursor;
import io.bennu.api.Lists;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.exec.Scalar;
import io.bennu.planner.DerivedParameter;
import io.bennu.planner.PlannedStatement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A shared plan, with the parts that belong to one session. */
final class Prepared {
  final SharedPlan plan;
  final Environment environment;
  final int parameterCount;

  /** The number of parameters, with the start time and the derived ones. */
  final int argumentCount;

  /** Null unless it is for one run of EXPLAIN ANALYZE. */
  private final @Nullable Analysis analysis;

  private final Derivation[] derived;
  private @Nullable PlanRunner source;
  private @Nullable PlanRunner returning;
  private @Nullable PreparedWrite write;

  /** The same statement for runs that its indexes cannot serve. */
  private @Nullable Prepared unindexed;

  /** The same query for the last run that was to give only its first rows. */
  private @Nullable Prepared limited;

  /** One for each index that it reads, once it has run over uncommitted writes. */
  private @Nullable List<IndexFollower> followers;

  /** The place of the time of the write among the derived parameters, or -1. */
  private final int writeTime;

  /** Works out a derived parameter from the arguments before it. */
  private interface Derivation {
    @Nullable
    Object value(@Nullable Object[] arguments, Reading reading);
  }

  Prepared(SharedPlan plan, Environment environment) {
    this(plan, environment, null);
  }

  Prepared(SharedPlan plan, Environment environment, @Nullable Analysis analysis) {
    this.analysis = analysis;
    this.plan = plan;
    this.environment = environment;
    parameterCount = plan.statement.parameterTypes().size();
    List<DerivedParameter> definitions = plan.statement.derivedParameters();
    derived = new Derivation[definitions.size()];
    int timePlace = -1;
    for (int i = 0; i < derived.length; i++) {
      derived[i] = derivation(definitions.get(i));
      timePlace = definitions.get(i) instanceof DerivedParameter.WriteTime ? i : timePlace;
    }
    argumentCount = parameterCount + 1 + derived.length;
    writeTime = timePlace;
    if (plan.dependencies.isRestricted() && plan.statement instanceof PlannedStatement.Modify) {
      environment.clock().tellStore(); // It fills in the defaults that the user may not set.
    }
  }

  private Derivation derivation(DerivedParameter parameter) {
    if (parameter instanceof DerivedParameter.WriteTime) {
      return (arguments, reading) -> environment.options().writeTime();
    } else if (parameter instanceof DerivedParameter.Computed computed) {
      Scalar scalar = Scalar.of(environment.sequences().bind(computed.expression()));
      return (arguments, reading) -> scalar.evaluate(arguments);
    }
    Plan query = ((DerivedParameter.Queried) parameter).plan();
    PlanRunner subquery = newRunner(query);
    DataType type = query.types().get(0);
    return (arguments, reading) -> {
      try (Cursor cursor = subquery.open(arguments, reading)) {
        Batch row = requireNonNull(cursor.next());
        return row.column(0).box(type, row.position(0));
      }
    };
  }

  /**
   * Opens what the statement reads, for one row of values; or its RETURNING, if the reading has
   * written rows.
   */
  Cursor open(Parameters values, int row, Reading reading) {
    if (plan.indexes.isEmpty()) {
      return openAsPlanned(values, row, reading);
    }
    try {
      return reading.own() == null
          ? openAsPlanned(values, row, reading)
          : ClosingCursor.atSnapshot(
              environment.store(), reading, at -> openOverWrites(values, row, at));
    } catch (BennuException e) {
      if (e.error() == SqlError.STALE_SCHEMA) {
        plan.markStale();
      }
      if (e.error() != SqlError.INDEX_TOO_NEW) {
        throw e;
      }
      return withoutIndexes().open(values, row, reading);
    }
  }

  private Cursor openOverWrites(Parameters values, int row, Reading reading) {
    if (followers == null) {
      Dependencies planned = plan.dependencies;
      if (!Lists.all(
          plan.indexes, index -> IndexFollower.canFollow(planned.tableOf(index), index, planned))) {
        return withoutIndexes().open(values, row, reading);
      }
      followers = plan.indexes.stream()
          .map(index -> new IndexFollower(plan.dependencies.tableOf(index), index, environment))
          .toList();
    }
    Reading followed = reading;
    for (IndexFollower follower : followers) {
      followed = follower.follow(followed);
      if (followed == null) {
        return withoutIndexes().open(values, row, reading);
      }
    }
    return openAsPlanned(values, row, followed);
  }

  private Prepared withoutIndexes() {
    unindexed = variant(unindexed, plan.text.withoutIndexes());
    return unindexed;
  }

  /** The query, planned to keep only its first rows if that spares a sort the rest. */
  Prepared limitedTo(long rows) {
    boolean gains = rows > 0
        && plan.cacheable()
        && plan.statement instanceof PlannedStatement.Query query
        && query.locks().isEmpty()
        && Plans.nodes(query.plan()).stream().anyMatch(Plan.Sort.class::isInstance);
    if (!gains) {
      return this;
    }
    limited = variant(limited, plan.text.limitedTo(rows));
    return limited;
  }

  private Prepared variant(@Nullable Prepared known, PlanCache.Text text) {
    if (known != null
        && known.plan.text.equals(text)
        && known.plan.fitToRun(environment.store(), environment.options().before())) {
      return known;
    }
    SharedPlan other = environment.plans().variant(plan, text);
    if (!other.dependencies.planned().equals(plan.dependencies.planned())) {
      throw SqlError.STALE_SCHEMA.with("A table has changed. Try again.");
    }
    return new Prepared(other, environment, analysis);
  }

  private Cursor openAsPlanned(Parameters values, int row, Reading reading) {
    if (!plan.subqueries.isEmpty() && reading.view().snapshot() == null) {
      return ClosingCursor.atSnapshot(
          environment.store(), reading, at -> openAsPlanned(values, row, at));
    }
    return runner(reading).open(arguments(values, row, reading), reading);
  }

  private PlanRunner newRunner(Plan query) {
    if (analysis == null) {
      return environment.runner(query);
    }
    analysis.opened = plan;
    return analysis.runner(query);
  }

  private PlanRunner runner(Reading reading) {
    if (reading.written() != null) {
      if (returning == null) {
        returning = environment.runner(requireNonNull(plan.returning).plan());
      }
      return returning;
    }
    if (source == null) {
      source = newRunner(requireNonNull(plan.source));
    }
    return source;
  }

  /** Only for a statement that writes rows. */
  PreparedWrite write() {
    if (write == null) {
      write = new PreparedWrite(this, environment);
    }
    return write;
  }

  /** A row of values, the start time, and the derived ones. */
  @Nullable
  Object[] arguments(Parameters values, int row, Reading reading) {
    @Nullable Object[] arguments = given(values, row, 0);
    for (int i = 0; i < derived.length; i++) {
      arguments[parameterCount + 1 + i] = derived[i].value(arguments, reading);
    }
    return arguments;
  }

  /**
   * The same without the derived ones but the time of the write, and with room for some more at the
   * end.
   */
  @Nullable
  Object[] given(Parameters values, int row, int room) {
    @Nullable Object[] arguments = new Object[argumentCount + room];
    for (int i = 0; i < parameterCount; i++) {
      arguments[i] = values.value(row * parameterCount + i);
    }
    if (plan.usesStartTime) {
      arguments[parameterCount] = environment.options().now();
    }
    if (plan.usesStoreClock) {
      environment.clock().tellStore();
    }
    if (writeTime >= 0) {
      arguments[parameterCount + 1 + writeTime] = environment.options().writeTime();
    }
    if (plan.dependencies.times.readsParameter()) {
      environment.plans().noteRun(plan.text, arguments.clone());
    }
    return arguments;
  }
}
