package io.bennu.jdbc.session;

import io.bennu.api.Lists;
import io.bennu.api.Store;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Extent;
import io.bennu.api.plan.Plan;
import io.bennu.planner.DerivedParameter;
import io.bennu.planner.PlannedStatement;
import io.bennu.planner.function.SequenceCall;
import io.bennu.planner.write.Returning;
import io.bennu.planner.write.SequenceUse;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A planned statement, with what every session needs to know of it. Any thread may use it. */
final class SharedPlan {
  private static final long REVIEW_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long STATISTICS_LIFE_NANOS = TimeUnit.SECONDS.toNanos(10);

  final PlanCache.Text text;
  final PlannedStatement statement;
  final Dependencies dependencies;

  /** What a query or a write reads, or the statement explained does. Null for any other. */
  final @Nullable Plan source;

  /** The plans that run before the source, each to give it a parameter. */
  final List<Plan> subqueries;

  /** Null unless the statement returns rows. */
  final @Nullable ResultShape shape;

  final @Nullable Returning returning;

  /** Whether its RETURNING can differ between rows of parameters. */
  final boolean returningVaries;

  /** Whether it writes to a table that has a CHECK, or an index that may refuse a row. */
  final boolean constrained;

  final boolean usesStartTime;

  /** Whether the store runs a view's query for it, and so must know the session's zone. */
  final boolean usesStoreClock;

  /** Whether it names a table that must be read under snapshot isolation. */
  final boolean transactional;

  /** The indexes that it reads. */
  final List<Index> indexes;

  /** All that it rests on and that no scan or draw shows. Its source and its writes name these. */
  final List<ObjectVersion> guards;

  private final boolean verifiedAtEachRun;
  private final boolean canAge;
  private final AtomicLong definitions;
  private final long plannedAt = System.nanoTime();
  private volatile long reviewedAt = plannedAt;
  private volatile long definitionsSeen;
  private volatile boolean stale;

  /**
   * @param definitions counts this process's DDL on the database
   * @param definitionsSeen that count before planning began
   */
  SharedPlan(
      PlanCache.Text text,
      PlannedStatement statement,
      Dependencies dependencies,
      AtomicLong definitions,
      long definitionsSeen) {
    this.text = text;
    this.statement = statement;
    this.dependencies = dependencies;
    this.definitions = definitions;
    this.definitionsSeen = definitionsSeen;
    Plan read = source(statement);
    PlannedStatement.Modify modify =
        statement instanceof PlannedStatement.Modify write ? write : null;
    returning = modify == null ? null : modify.returning();
    shape = shape(statement, returning);
    int startTime = statement.parameterTypes().size();
    boolean derives = !statement.derivedParameters().isEmpty();
    List<Plan> reads = Lists.concat(
        read == null ? List.of() : List.of(read),
        returning == null ? List.of() : List.of(returning.plan()));
    usesStartTime = derives
        || (modify != null && modify.onDuplicate() != null)
        || Lists.any(reads, plan -> Plans.usesParameter(plan, index -> index == startTime));
    usesStoreClock = dependencies.readsSealedView();
    returningVaries =
        returning != null && Plans.usesParameter(returning.plan(), index -> index != startTime);
    constrained = modify != null
        && (!modify.table().checks().isEmpty()
            || Lists.any(
                dependencies.indexes().getOrDefault(modify.table().id(), List.of()),
                SharedPlan::mayRefuseRows));
    subqueries = Lists.map(
        Lists.filter(statement.derivedParameters(), DerivedParameter.Queried.class::isInstance),
        parameter -> ((DerivedParameter.Queried) parameter).plan());
    transactional = Lists.any(dependencies.tables(), table -> table.options().transactional());
    canAge = dependencies.canAge();

    Set<ObjectVersion> scanned = new HashSet<>();
    for (Plan plan : Lists.concat(subqueries, reads)) {
      for (Plan.Scan scan : Plans.scans(plan)) {
        if (!(scan.extent() instanceof Extent.AsOf)) {
          scanned.add(Dependencies.version(scan.table()));
        }
        scanned.addAll(scan.via());
      }
    }
    indexes = Lists.filter(
        dependencies.allIndexes(),
        index -> scanned.contains(Dependencies.version(index.storage())));
    for (Plan plan : reads) {
      if (!plan.portable()) {
        Plans.nodes(plan).stream()
            .flatMap(node -> SequenceUse.draws(node.expressions()))
            .map(call -> ((SequenceCall) call.function()).sequence())
            .forEach(drawn -> scanned.add(new ObjectVersion(drawn.id(), drawn.version())));
      }
    }
    guards = Lists.filter(dependencies.plannedForNow(), scanned::add);
    // A past version of a table is not one that a store can be asked to confirm.
    boolean guardable = read != null && !Plans.scans(read).isEmpty() && !text.past();
    source = read != null && guardable ? Plans.guarded(read, guards) : read;
    boolean guardedByWrite = modify != null && modify.listed();
    verifiedAtEachRun = !cacheable() || !(guardable || guardedByWrite || guards.isEmpty());
  }

  private static @Nullable ResultShape shape(
      PlannedStatement statement, @Nullable Returning returning) {
    if (statement instanceof PlannedStatement.Query query) {
      return new ResultShape(query.columns());
    } else if (returning != null) {
      return new ResultShape(returning.columns());
    }
    return statement instanceof PlannedStatement.Explain ? Explanation.SHAPE : null;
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
    return !dependencies.listedCatalog()
        && !(statement instanceof PlannedStatement.Define)
        && !(statement instanceof PlannedStatement.Administer)
        && !(statement instanceof PlannedStatement.Explain);
  }

  void markStale() {
    stale = true;
  }

  /** Whether the store can refuse it as stale though {@link #verify} finds no change. */
  boolean canBeRefusedUnchanged() {
    return !indexes.isEmpty() || dependencies.times.any();
  }

  /** Asks the store whether what the plan names has changed, and marks it stale if so. */
  boolean verify(Store store, long before) {
    if (!dependencies.current(store, before).equals(dependencies.planned())) {
      stale = true;
    }
    return !stale;
  }

  /** Whether it is not known to be stale. It asks the store after DDL, and now and then. */
  boolean isCurrent(Store store, long before) {
    if (!stale
        && (definitions.get() != definitionsSeen
            || (canAge && System.nanoTime() - reviewedAt > REVIEW_NANOS))) {
      review(store, before);
    }
    return !stale && dependencies.zoneHolds();
  }

  /** Whether to run it. Most plans ask nothing here: the store refuses them if they are stale. */
  boolean fitToRun(Store store, long before) {
    return isCurrent(store, before) && (!verifiedAtEachRun || verify(store, before));
  }

  private void review(Store store, long before) {
    long count = definitions.get();
    reviewedAt = System.nanoTime();
    boolean aged = count != definitionsSeen || reviewedAt - plannedAt > STATISTICS_LIFE_NANOS;
    try {
      if ((aged && dependencies.weighedStatistics())
          || !verify(store, before)
          || !dependencies.choicesHold(store)) {
        stale = true;
      }
    } catch (BennuException e) {
      if (e.error() != SqlError.STALE_SCHEMA) {
        throw e;
      }
      stale = true;
    }
    definitionsSeen = count;
  }

  /** An index's expression can fail, as by dividing by zero. */
  private static boolean mayRefuseRows(Index index) {
    return index.unique()
        || Lists.any(index.expressions(), part -> !(part.expr() instanceof Expr.Field));
  }
}
