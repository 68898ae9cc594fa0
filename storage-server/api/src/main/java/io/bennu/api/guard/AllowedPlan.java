package io.bennu.api.guard;

import io.bennu.api.Cursor;
import io.bennu.api.Lists;
import io.bennu.api.PreparedPlan;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.access.Privilege;
import io.bennu.api.catalog.QueryView;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The plan that runs for the one that a user gave, for as long as their {@link Sight} holds. */
final class AllowedPlan implements GuardedCursor.Read {
  final Sight sight;

  private final Store store;
  private final Plan asked;

  /** Each scan in it is allowed. Those of sealed views are not yet replaced. */
  private final Plan judged;

  private final long before;
  private final boolean withIndexes;
  private final List<SealedView.Read> sealed = new ArrayList<>();
  private final PreparedPlan prepared;

  /** The sealed views' parameters follow the user's, in the order of the views. */
  private final int firstSealedArgument;

  private int argumentCount;
  private boolean hiding;

  /** The bound and the use of indexes matter only to the queries of sealed views. */
  AllowedPlan(Store store, Sight sight, Plan asked, long before, boolean withIndexes) {
    this.store = store;
    this.sight = sight;
    this.before = before;
    this.withIndexes = withIndexes;
    this.asked = asked;
    boolean outdated = isOutdated(asked);
    if (sight.rights.isAdmin()) {
      judged = asked;
      firstSealedArgument = 0;
      prepared = store.prepare(asked);
    } else {
      firstSealedArgument = parameterCount(asked);
      argumentCount = firstSealedArgument;
      try {
        judged = judged(asked, sight);
      } catch (BennuException e) {
        throw Refusals.orStale(e, outdated);
      }
      prepared = store.prepare(unsealed(judged, null));
    }
  }

  private boolean isOutdated(Plan plan) {
    return plan instanceof Plan.Scan scan
        ? sight.isOutdated(scan.via())
        : Lists.any(plan.inputs(), this::isOutdated);
  }

  private Plan judged(Plan node, Sight by) {
    if (!(node instanceof Plan.Scan scan)) {
      return node.withInputs(Lists.map(node.inputs(), input -> judged(input, by)));
    } else if (by.catalog.object(scan.table().id()) instanceof QueryView view) {
      if (!by.rights.onView(Privilege.SELECT, view)) {
        throw by.refusal(Privilege.SELECT, null, null);
      }
      hiding = true;
      return scan;
    }
    Plan allowed = ScanRules.allowed(scan, by);
    hiding |= !(allowed instanceof Plan.Scan);
    return allowed;
  }

  @Override
  public boolean isAllowedBy(Sight other) {
    Plan now = judged(asked, other);
    return now.equals(judged) || now.equals(asked);
  }

  /** The condition is that of the filter directly above the node, if there is one. */
  private Plan unsealed(Plan node, @Nullable Expr condition) {
    if (!(node instanceof Plan.Scan scan)) {
      Expr own = node instanceof Plan.Filter filter ? filter.condition() : null;
      return node.withInputs(Lists.map(node.inputs(), input -> unsealed(input, own)));
    }
    return sight.catalog.object(scan.table().id()) instanceof QueryView view
        ? query(view, scan, condition)
        : scan;
  }

  private Plan query(QueryView view, Plan.Scan scan, @Nullable Expr condition) {
    if (!scan.extent().isPresent() || scan.keyFilter() != null) {
      throw SqlError.NOT_PERMITTED.with("The versions of the rows of view " + view.name()
          + " need SELECT on its tables. To read the view as of a time, set CurrentSCN.");
    }
    sight.catalog.requireCurrent(scan.via());
    SealedView.Read read =
        new SealedView(store, view, sight.clock).read(scan, condition, before, withIndexes);
    Plan rows = shifted(read.query().plan(), argumentCount);
    sealed.add(read);
    argumentCount += read.query().argumentCount();
    return scan.columns().isEmpty() ? new Plan.Project(rows, List.of()) : rows;
  }

  private static Plan shifted(Plan plan, int by) {
    return plan.withInputs(Lists.map(plan.inputs(), input -> shifted(input, by)))
        .mapExpressions(expr -> shifted(expr, by));
  }

  private static Expr shifted(Expr expr, int by) {
    return expr instanceof Expr.Parameter parameter
        ? new Expr.Parameter(parameter.index() + by, parameter.type())
        : expr.mapOperands(operand -> shifted(operand, by));
  }

  private static int parameterCount(Plan plan) {
    int count = 0;
    for (Expr expr : plan.expressions()) {
      count = Math.max(count, parameterCount(expr));
    }
    for (Plan input : plan.inputs()) {
      count = Math.max(count, parameterCount(input));
    }
    return count;
  }

  private static int parameterCount(Expr expr) {
    int count = expr instanceof Expr.Parameter parameter ? Math.addExact(parameter.index(), 1) : 0;
    for (Expr operand : expr.operands()) {
      count = Math.max(count, parameterCount(operand));
    }
    return count;
  }

  @Override
  public boolean isHiding() {
    return hiding;
  }

  boolean hasSealedViews() {
    return !sealed.isEmpty();
  }

  boolean serves(ReadView view) {
    return sealed.isEmpty() || view.before() == before;
  }

  /** If it {@link #hasSealedViews}, the view must have a snapshot. */
  Cursor open(@Nullable Object[] parameters, ReadView view) {
    if (sealed.isEmpty()) {
      return prepared.open(parameters, view);
    } else if (firstSealedArgument > 0 && parameters.length < firstSealedArgument) {
      throw SqlError.PARAMETER_NOT_SET.with("The plan has more parameters than it was given.");
    }
    List<@Nullable Object> all = new ArrayList<>(argumentCount);
    for (int i = 0; i < firstSealedArgument; i++) {
      all.add(parameters[i]);
    }
    for (SealedView.Read read : sealed) {
      if (!Collections.disjoint(read.query().tableIds(), view.hidden().keySet())) {
        // A total without chosen rows would tell what those rows hold.
        throw Refusals.uncommitted("A view");
      }
      @Nullable Object[] values = new Object[read.values().size()];
      for (int i = 0; i < values.length; i++) {
        Expr value = read.values().get(i);
        values[i] = value instanceof Expr.Parameter parameter
            ? parameters[parameter.index()]
            : ((Expr.Literal) value).value();
      }
      all.addAll(Arrays.asList(read.query().arguments(values, view)));
    }
    return prepared.open(all.toArray(), view);
  }
}
