package io.bennu.planner.rule;

import io.bennu.api.Lists;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.TableStatistics;
import io.bennu.api.cell.Cells;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Plan.Direction;
import io.bennu.api.plan.Plan.SortKey;
import io.bennu.parser.Hints;
import io.bennu.planner.PlanningContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** Chooses between a table and its indexes. It asks for statistics only if there is a choice. */
final class AccessPaths {
  /** A smaller table is planned for as if it had grown, since a plan is kept for a while. */
  private static final long SMALL_TABLE = 1_000;

  private static final TableStatistics GROWN = new TableStatistics(100_000, Map.of());
  private static final TableStatistics GROWN_PART = new TableStatistics(10_000, Map.of());

  /** A reader that stops early is taken to need this many times the rows that it should. */
  private static final double MARGIN = 3;

  private final PlanningContext context;
  private final Hints hints;
  private final Estimates estimates;

  /** A path, and the direction in which it gives the order that was asked for. */
  record Ordered(AccessPath path, Direction direction) {
    Plan plan() {
      return path.plan(direction);
    }
  }

  AccessPaths(PlanningContext context, Hints hints, Estimates estimates) {
    this.context = context;
    this.hints = hints;
    this.estimates = estimates;
  }

  /** The share of some rows that is read to get the first {@code goal} of them. */
  static double taken(double goal, double rows) {
    return Math.min(1, MARGIN * goal / rows);
  }

  /** The cheapest path to the first {@code goal} rows, in any order. */
  AccessPath best(TableRead read, double goal) {
    return best(read, all(read), goal);
  }

  private AccessPath best(TableRead read, List<AccessPath> all, double goal) {
    if (all.size() == 1) {
      return all.get(0);
    }
    AccessPath first = all.get(0);
    List<AccessPath> narrowing = Lists.filter(all, AccessPath::narrows);
    if (narrowing.isEmpty() || (first.narrows() && hints.has("USE_DATA_OVER_INDEX_TABLE"))) {
      return first;
    }
    List<AccessPath> indexes = Lists.filter(narrowing, path -> path.index() != null);
    if (!indexes.isEmpty() && hints.has("USE_INDEX_OVER_DATA_TABLE")) {
      return cheapest(read, indexes, goal);
    }
    AccessPath only = narrowing.get(0);
    if (narrowing.size() == 1 && (only.fetch() == null || only.isPoint())) {
      return only;
    }
    return cheapest(
        read, first.narrows() ? narrowing : Plans.both(List.of(first), narrowing), goal);
  }

  /** The cheapest path that gives the order, unless sorting is cheaper still. */
  Optional<Ordered> insteadOfSort(TableRead read, List<SortKey> order, double goal) {
    List<AccessPath> all = all(read);
    return ordered(read, all, order, goal).filter(ordered -> {
      AccessPath unordered = best(read, all, Double.POSITIVE_INFINITY);
      if (unordered.scan().table().id() == ordered.path.scan().table().id()) {
        return true;
      }
      double sorting = cost(read, unordered) + Costs.sort(grownRows(read), goal);
      return grownCost(read, ordered.path, goal) <= sorting;
    });
  }

  /** The cheapest path that gives the order. */
  Optional<Ordered> ordered(TableRead read, List<SortKey> order, double goal) {
    return ordered(read, all(read), order, goal);
  }

  private Optional<Ordered> ordered(
      TableRead read, List<AccessPath> all, List<SortKey> order, double goal) {
    List<Ordered> fitting = new ArrayList<>();
    for (AccessPath path : all) {
      if (path.keys().gives(path.outputs(), order, false)) {
        fitting.add(new Ordered(path, Direction.FORWARD));
      } else if (!hints.has("FORWARD_SCAN") && path.keys().gives(path.outputs(), order, true)) {
        fitting.add(new Ordered(path, Direction.REVERSE));
      }
    }
    return least(fitting, fit -> grownCost(read, fit.path, goal));
  }

  /** A lone choice is not costed. */
  private static <T> Optional<T> least(List<T> choices, ToDoubleFunction<T> cost) {
    return choices.isEmpty()
        ? Optional.empty()
        : Optional.of(Collections.min(choices, Comparator.comparingDouble(cost)));
  }

  /** The cheapest path on which a join can look up values of these outputs. */
  Optional<AccessPath> forLookup(TableRead read, List<Integer> joined) {
    return least(
        Lists.filter(all(read), path -> path.seeksBy(joined)), path -> cost(path, joined, 1));
  }

  /** See {@link AccessPath#cost}. */
  double cost(AccessPath path, List<Integer> joined, double taken) {
    return path.cost(estimates, context.statistics(path.scan().table()), joined, taken);
  }

  /** Of all of the path's rows, to compare with another path to the same table. */
  double cost(TableRead read, AccessPath path) {
    return grownCost(read, path, Double.POSITIVE_INFINITY);
  }

  boolean hasIndexes(TableRead read) {
    return Lists.any(all(read), path -> path.index() != null);
  }

  private AccessPath cheapest(TableRead read, List<AccessPath> paths, double goal) {
    return Collections.min(paths, Comparator.comparingDouble(path -> grownCost(read, path, goal)));
  }

  private double grownCost(TableRead read, AccessPath path, double goal) {
    Index index = path.index();
    TableStatistics grown = index != null && index.filter() != null ? GROWN_PART : GROWN;
    TableStatistics stored =
        isSmall(read) ? grown : context.statistics(path.scan().table());
    double taken = Double.isInfinite(goal) ? 1 : taken(goal, grownRows(read));
    return path.cost(estimates, stored, List.of(), taken);
  }

  private double grownRows(TableRead read) {
    Estimate table = isSmall(read) ? Estimate.of(read.scan(), GROWN) : estimates.scan(read.scan());
    return Math.max(1, table.rows() * estimates.share(table, read.conjuncts()));
  }

  private boolean isSmall(TableRead read) {
    return context.statistics(read.scan().table()).rows() < SMALL_TABLE;
  }

  /** The paths that the hints allow. The table's own comes first. */
  private List<AccessPath> all(TableRead read) {
    boolean skips = hints.has("SKIP_SCAN") || !hints.has("RANGE_SCAN");
    AccessPath table = AccessPath.ofTable(read, skips);
    if (hints.has("NO_INDEX")
        || !read.scan().extent().isPresent()
        || Cells.isCells(read.scan().table())
        || (table.isPoint() && !hints.has("INDEX"))) {
      return List.of(table);
    }
    List<AccessPath> paths = new ArrayList<>(List.of(table));
    List<AccessPath> named = new ArrayList<>();
    for (Index index : context.indexes(read.scan().table())) {
      if (index.state() != Index.State.ACTIVE) {
        continue;
      }
      IndexMatch match = new IndexMatch(index, read);
      if (match.hasAllRows()) {
        (isNamed(index) ? named : paths).add(match.path(skips));
      } else if (match.dependsOnParameters()
          && (!table.narrows()
              || !match.path(skips).keys().testsOf(index.firstPart()).isEmpty())) {
        context.needsLiterals();
      }
    }
    return named.isEmpty() ? paths : named;
  }

  /** The hint's first argument may be an alias, and an index's name says whose it is. */
  private boolean isNamed(Index index) {
    return hints.all().stream()
        .filter(hint -> hint.name().equals("INDEX"))
        .flatMap(hint -> hint.arguments().stream().skip(1))
        .anyMatch(
            name -> name.equals(index.name().name()) || name.equals(index.name().toString()));
  }
}
