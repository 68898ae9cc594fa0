package io.bennu.jdbc.session;

import io.bennu.api.Store;
import io.bennu.api.plan.Plan;
import io.bennu.planner.DerivedParameter;
import io.bennu.planner.PlannedStatement;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A planned statement, with what every session needs to know of it. Any thread may use it. */
final class SharedPlan {
  private static final long ESTIMATE_CHECK_NANOS = TimeUnit.SECONDS.toNanos(1);

  final PlannedStatement statement;
  final Dependencies dependencies;

  /** What a query or a write reads, or the statement explained does. Null for DDL. */
  final @Nullable Plan source;

  /** The plans that run before the source, each to give it a parameter. */
  final List<Plan> subqueries;

  /** Null unless the statement returns rows. */
  final @Nullable ResultShape shape;

  final boolean usesStartTime;

  /** Whether it names a table that the store will not hear of, as in {@code WHERE 1 = 0}. */
  private final boolean hasUnseenTable;

  private final boolean hasJoin;
  private volatile long estimatesCheckedAt = System.nanoTime();
  private volatile boolean stale;

  SharedPlan(PlannedStatement statement, Dependencies dependencies) {
    this.statement = statement;
    this.dependencies = dependencies;
    source = source(statement);
    shape = statement instanceof PlannedStatement.Query query
        ? new ResultShape(query.columns())
        : statement instanceof PlannedStatement.Explain ? Explanation.SHAPE : null;
    usesStartTime = !statement.derivedParameters().isEmpty()
        || (source != null
            && Plans.usesParameter(source, statement.parameterTypes().size()));
    subqueries = statement.derivedParameters().stream()
        .filter(DerivedParameter.Queried.class::isInstance)
        .map(parameter -> ((DerivedParameter.Queried) parameter).plan())
        .toList();
    List<Plan> reads =
        Stream.concat(subqueries.stream(), Stream.ofNullable(source)).toList();
    hasJoin = reads.stream()
        .flatMap(read -> Plans.nodes(read).stream())
        .anyMatch(Plan.Join.class::isInstance);

    Set<Dependencies.Version> unseen = new HashSet<>(dependencies.planned());
    unseen.remove(Dependencies.Version.ABSENT);
    for (Plan read : reads) {
      Plans.scans(read).forEach(scan -> unseen.remove(Dependencies.Version.of(scan.table())));
    }
    if (statement instanceof PlannedStatement.Modify modify) {
      unseen.removeIf(version -> version.tableId() == modify.table().id());
    }
    hasUnseenTable = !unseen.isEmpty() || statement instanceof PlannedStatement.Explain;
  }

  private static @Nullable Plan source(PlannedStatement statement) {
    if (statement instanceof PlannedStatement.Explain explain) {
      return source(explain.statement());
    }
    if (statement instanceof PlannedStatement.Modify modify) {
      return modify.source();
    }
    return statement instanceof PlannedStatement.Query query ? query.plan() : null;
  }

  boolean cacheable() {
    return statement instanceof PlannedStatement.Query
        || statement instanceof PlannedStatement.Modify;
  }

  boolean isStale() {
    return stale;
  }

  void markStale() {
    stale = true;
  }

  /** Asks the store whether the plan's tables have changed, and marks it stale if so. */
  boolean verify(Store store, long before) {
    if (!dependencies.current(store, before).equals(dependencies.planned())) {
      stale = true;
    }
    return !stale;
  }

  /** Whether to run it. Most plans ask nothing here: the store refuses them if they are stale. */
  boolean fitToRun(Store store, long before) {
    if (hasJoin && System.nanoTime() - estimatesCheckedAt > ESTIMATE_CHECK_NANOS) {
      estimatesCheckedAt = System.nanoTime();
      if (verify(store, before) && !dependencies.estimatesHold(store)) {
        stale = true;
      }
    }
    return !stale && (!hasUnseenTable || verify(store, before));
  }
}
