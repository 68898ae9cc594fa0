package io.bennu.planner.rule;

import io.bennu.api.Lists;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.Expand;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.JoinStrategy;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Plan.Direction;
import io.bennu.api.plan.Plan.JoinType;
import io.bennu.api.plan.Plan.SortKey;
import io.bennu.api.plan.Window;
import io.bennu.parser.Hints;
import io.bennu.planner.PlanningContext;
import io.bennu.planner.expr.Exprs;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Decides how a plan with its conditions pushed down is run: which table or index each scan reads
 * and in which direction, how joins are made, and which sorts are needless.
 */
final class PlanChooser {
  private static final double ALL_ROWS = Double.POSITIVE_INFINITY;

  private final Hints hints;
  private final Estimates estimates;
  private final AccessPaths paths;

  /** How many joins and unions are above the node at hand. */
  private int depth;

  PlanChooser(PlanningContext context, Hints hints) {
    this.hints = hints;
    this.estimates = new Estimates(context);
    this.paths = new AccessPaths(context, hints, estimates);
  }

  /** For a reader that takes all of the rows, in any order. */
  Plan choose(Plan plan) {
    return choose(plan, false, ALL_ROWS);
  }

  /**
   * The plan to run.
   *
   * @param seen whether the order of the plan's rows reaches the user, or a limit
   * @param goal how many of them are likely to be taken
   */
  Plan choose(Plan plan, boolean seen, double goal) {
    Optional<TableRead> read = TableRead.of(plan);
    if (read.isPresent()) {
      return scanned(read.get(), seen, goal);
    } else if (JoinGraph.startsAt(plan)) {
      return nested(() -> joinPlanner(plan).plan(seen, goal));
    } else if (plan instanceof Plan.Join join) {
      return nested(() -> inPlace(join));
    } else if (plan instanceof Plan.Sort sort) {
      return seen ? sorted(sort, goal) : choose(sort.input());
    } else if (plan instanceof Plan.Limit limit) {
      return limited(limit);
    } else if (plan instanceof Plan.Aggregate aggregate) {
      return extremes(aggregate)
          .orElseGet(() -> Plans.mapInputs(aggregate, input -> grouped(aggregate)));
    } else if (plan instanceof Plan.Project project) {
      // A sequence numbers the rows in their order, whatever becomes of them afterwards.
      boolean numbers = !Lists.all(project.expressions(), Exprs::isStable);
      return Plans.mapInputs(plan, input -> choose(input, seen || numbers, goal));
    } else if (plan instanceof Window window) {
      return Plans.mapInputs(plan, input -> choose(input, window.order().isEmpty(), ALL_ROWS));
    } else if (plan instanceof Expand) {
      return Plans.mapInputs(plan, this::choose);
    }
    Supplier<Plan> passing = () -> Plans.mapInputs(plan, input -> choose(input, seen, ALL_ROWS));
    return plan.inputs().size() > 1 ? nested(passing) : passing.get();
  }

  private Plan scanned(TableRead read, boolean seen, double goal) {
    AccessPath best = paths.best(read, goal);
    return IndexUnion.of(read, best, paths)
        .orElseGet(() -> best.plan(seen ? Direction.FORWARD : Direction.ANY));
  }

  private <T> T nested(Supplier<T> choice) {
    depth++;
    T chosen = choice.get();
    depth--;
    return chosen;
  }

  private JoinPlanner joinPlanner(Plan plan) {
    return new JoinPlanner(plan, this, paths, estimates, hints);
  }

  /** A join that may not be reordered. Only the sides of a FULL one may change places. */
  private Plan inPlace(Plan.Join join) {
    int width = join.left().types().size();
    int end = width + join.right().types().size();
    Joined left = new Joined(choose(join.left()), Plans.range(0, width));
    Joined right = new Joined(choose(join.right()), Plans.range(width, end));
    List<Expr> on = Conditions.conjuncts(join.residual());
    boolean swap = join.type() == JoinType.FULL
        && estimates.of(join.left()).rows() < estimates.of(join.right()).rows();
    Joined both = swap ? right.join(join.type(), left, on) : left.join(join.type(), right, on);
    Plan.Join keyed = JoinKeys.extract((Plan.Join) both.plan());
    boolean merges = hints.has("USE_SORT_MERGE_JOIN") && !keyed.keys().isEmpty();
    return new Joined(merges ? keyed.withStrategy(JoinStrategy.MERGE) : keyed, both.columns())
        .pick(Plans.range(0, join.types().size()));
  }

  private Plan sorted(Plan.Sort sort, double goal) {
    return inOrder(sort.input(), sort.keys(), goal)
        .orElseGet(() -> Plans.mapInputs(sort, this::choose));
  }

  /** A plan whose rows come in this order without a sort, if there is one that is cheaper. */
  private Optional<Plan> inOrder(Plan plan, List<SortKey> keys, double goal) {
    Optional<TableRead> read = TableRead.of(plan);
    if (read.isPresent()) {
      return paths.insteadOfSort(read.get(), keys, goal).map(AccessPaths.Ordered::plan);
    } else if (JoinGraph.startsAt(plan)) {
      return nested(() -> joinPlanner(plan).insteadOfSort(keys, goal));
    }
    Optional<List<SortKey>> below = plan instanceof Plan.Project project
        ? Plans.orderBelow(project, keys)
        : Optional.of(keys).filter(same -> plan instanceof Plan.Filter);
    return below
        .flatMap(order -> inOrder(plan.inputs().get(0), order, goal))
        .map(input -> plan.withInputs(List.of(input)));
  }

  /**
   * A subquery may occur several times in a plan. If it limits a table's rows without an order,
   * each copy must get the same ones, whichever index suits its columns: the first by key.
   */
  private Plan limited(Plan.Limit limit) {
    double goal = Estimates.rowsTaken(limit);
    Optional<Plan> byKey =
        depth == 0 || limit.types().isEmpty() ? Optional.empty() : withKey(limit.input());
    if (byKey.isEmpty()) {
      return Plans.mapInputs(limit, input -> choose(input, true, goal));
    }
    Plan first = limit.withInputs(List.of(sorted((Plan.Sort) byKey.get(), goal)));
    return Plans.pick(first, Plans.range(0, limit.types().size()));
  }

  /** The rows of a table that has indexes, followed by their key and sorted by it. */
  private Optional<Plan> withKey(Plan plan) {
    return TableRead.of(plan)
        .filter(paths::hasIndexes)
        .map(TableRead::withWholeKey)
        .map(read -> {
          List<SortKey> order = new ArrayList<>();
          for (KeyPart part : read.scan().table().key()) {
            order.add(new SortKey(read.outputs().size() + order.size(), part.descending(), true));
          }
          Plan rows = Plans.filter(read.scan(), read.conjuncts());
          return new Plan.Sort(
              new Plan.Project(rows, Plans.both(read.outputs(), read.keyFields())), order);
        });
  }

  private Plan grouped(Plan.Aggregate aggregate) {
    Plan input = aggregate.input();
    boolean inSequence = Lists.any(
        aggregate.calls(),
        call -> call.order().isEmpty()
            && (call.kind() == AggregateCall.Kind.LISTAGG
                || call.kind() == AggregateCall.Kind.ARRAY_AGG));
    return TableRead.ofInput(aggregate)
        .map(read -> scanned(read, inSequence, ALL_ROWS))
        .orElseGet(() -> choose(input, inSequence, ALL_ROWS));
  }

  /** Finds each MIN and MAX in the first row of a scan, if all of the aggregates allow that. */
  private Optional<Plan> extremes(Plan.Aggregate aggregate) {
    Optional<TableRead> read = TableRead.of(aggregate.input()).filter(TableRead::portable);
    if (!aggregate.keys().isEmpty() || read.isEmpty()) {
      return Optional.empty();
    }
    Plan all = null;
    for (AggregateCall call : aggregate.calls()) {
      Optional<Plan> one = extreme(read.get(), call);
      if (one.isEmpty()) {
        return one;
      }
      all =
          all == null ? one.get() : new Plan.Join(JoinType.INNER, all, one.get(), List.of(), null);
    }
    return Optional.ofNullable(all);
  }

  private Optional<Plan> extreme(TableRead read, AggregateCall call) {
    boolean greatest = call.kind() == AggregateCall.Kind.MAX;
    if ((!greatest && call.kind() != AggregateCall.Kind.MIN) || call.filter() != null) {
      return Optional.empty();
    }
    Expr value = Exprs.substitute(call.arguments().get(0), read.outputs());
    boolean neverNull = value instanceof Expr.Field field
        && !read.scan().columns().get(field.index()).nullable();
    List<Expr> present =
        neverNull ? List.of() : List.of(Exprs.predicate(Operator.IS_NOT_NULL, value));
    TableRead values =
        new TableRead(read.scan(), Plans.both(read.conjuncts(), present), List.of(value));
    List<AggregateCall> calls =
        List.of(call.mapExpressions(argument -> new Expr.Field(0, value.type())));
    return paths
        .insteadOfSort(values, List.of(new SortKey(0, greatest, false)), 1)
        .map(ordered -> new Plan.Aggregate(Plans.firstRow(ordered.plan()), List.of(), calls));
  }
}
