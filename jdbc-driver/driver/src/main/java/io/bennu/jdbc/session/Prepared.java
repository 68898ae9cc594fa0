package io.bennu.jdbc.session;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Cursor;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.exec.Scalar;
import io.bennu.jdbc.buffer.WriteBuffer;
import io.bennu.planner.DerivedParameter;
import io.bennu.planner.PlannedStatement;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A shared plan, with the parts that belong to one session. */
final class Prepared {
  final SharedPlan plan;
  final int parameterCount;
  private final Store store;
  private final SessionOptions options;
  private final PlanCache cache;
  private final Derivation[] derived;

  /** The same statement for runs that some indexes cannot serve, by the ids of their tables. */
  private @Nullable Map<Set<Long>, Prepared> unindexed;


  private @Nullable PlanRunner runner;
  private @Nullable RowWriter writer;

  /** Works out a derived parameter from the arguments before it. */
  private interface Derivation {
    @Nullable
    Object value(
        @Nullable Object[] arguments,
        ReadView view,
        @Nullable WriteBuffer own,
        BooleanSupplier cancelled);
  }

  Prepared(SharedPlan plan, Store store, SessionOptions options, PlanCache cache) {
    this.cache = cache;
    this.plan = plan;
    this.store = store;
    this.options = options;
    parameterCount = plan.statement.parameterTypes().size();
    derived = plan.statement.derivedParameters().stream()
        .map(parameter -> derivation(parameter, store))
        .toArray(Derivation[]::new);
  }

  private static Derivation derivation(DerivedParameter parameter, Store store) {
    if (parameter instanceof DerivedParameter.Computed computed) {
      Scalar scalar = Scalar.of(computed.expression());
      return (arguments, view, own, cancelled) -> scalar.evaluate(arguments);
    }
    Plan query = ((DerivedParameter.Queried) parameter).plan();
    PlanRunner subquery = new PlanRunner(query, store);
    DataType type = query.types().get(0);
    return (arguments, view, own, cancelled) -> {
      try (Cursor cursor = subquery.open(arguments, view, own, cancelled)) {
        Batch row = requireNonNull(cursor.next());
        return row.column(0).box(type, row.position(0));
      }
    };
  }

  /**
   * Opens what the statement reads, for one row of values, with {@code own} writes laid over it.
   */
  Cursor open(
      Parameters values,
      int row,
      ReadView view,
      @Nullable WriteBuffer own,
      BooleanSupplier cancelled) {
    if (plan.indexedTables.isEmpty()) {
      return openAsPlanned(values, row, view, own, cancelled);
    } else if (own != null && plan.indexedTables.stream().anyMatch(own::holds)) {
      return withoutIndexes(own::holds).open(values, row, view, own, cancelled);
    }
    try {
      return openAsPlanned(values, row, view, own, cancelled);
    } catch (BennuException e) {
      if (e.error() != SqlError.INDEX_TOO_NEW) {
        throw e;
      }
      return withoutIndexes(table -> true).open(values, row, view, own, cancelled);
    }
  }

  private Prepared withoutIndexes(Predicate<Long> ofTable) {
    Set<Long> tables = new HashSet<>(plan.text.unindexed());
    plan.dependencies.indexes().keySet().stream().filter(ofTable).forEach(tables::add);
    if (unindexed == null) {
      unindexed = new HashMap<>();
    }
    Prepared other = unindexed.get(tables);
    if (other == null || !other.plan.fitToRun(store, options.before())) {
      other = new Prepared(cache.withoutIndexes(plan, tables), store, options, cache);
      if (!other.plan.dependencies.planned().equals(plan.dependencies.planned())) {
        throw SqlError.STALE_SCHEMA.with("A table has changed. Try again.");
      }
      unindexed.put(tables, other);
    }
    return other;
  }

  private Cursor openAsPlanned(
      Parameters values,
      int row,
      ReadView view,
      @Nullable WriteBuffer own,
      BooleanSupplier cancelled) {
    if (!plan.subqueries.isEmpty() && view.snapshot() == null) {
      try (Snapshot snapshot = store.snapshot()) {
        return openAsPlanned(values, row, new ReadView(snapshot, view.before()), own, cancelled);
      }
    }
    if (runner == null) {
      runner = new PlanRunner(requireNonNull(plan.source), store);
    }
    return runner.open(arguments(values, row, view, own, cancelled), view, own, cancelled);
  }

  /** Only for a statement that writes rows. */
  RowWriter writer() {
    if (writer == null) {
      writer = new RowWriter((PlannedStatement.Modify) plan.statement, options.phoenixMode());
    }
    return writer;
  }

  /** The parameters for one execution of a plan that has no {@link SharedPlan#subqueries}. */
  @Nullable
  Object[] arguments(Parameters values, int row) {
    return arguments(values, row, ReadView.LATEST, null, () -> false);
  }

  /** A row of values, the start time, and the derived ones. */
  private @Nullable Object[] arguments(
      Parameters values,
      int row,
      ReadView view,
      @Nullable WriteBuffer own,
      BooleanSupplier cancelled) {
    @Nullable Object[] arguments = new Object[parameterCount + 1 + derived.length];
    for (int i = 0; i < parameterCount; i++) {
      arguments[i] = values.value(row * parameterCount + i);
    }
    if (plan.usesStartTime) {
      arguments[parameterCount] = options.now();
    }
    for (int i = 0; i < derived.length; i++) {
      arguments[parameterCount + 1 + i] = derived[i].value(arguments, view, own, cancelled);
    }
    return arguments;
  }
}
