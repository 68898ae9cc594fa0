package io.bennu.planner.rule;

import io.bennu.api.Lists;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Plan.Direction;
import io.bennu.planner.expr.Exprs;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/**
 * Finds out how the rows of a part of a join can be had for given values, without reading the rest.
 */
final class Lookups {
  /**
   * A plan whose scan the values narrow.
   *
   * @param cost for one value
   * @param chunked whether it can be run again and again for a few values at a time
   */
  record Lookup(Plan plan, double cost, boolean chunked) {}

  private record Wanted(int part, List<Expr> values) {}

  private final JoinGraph graph;
  private final AccessPaths paths;
  private final Map<Wanted, Optional<Lookup>> known = new HashMap<>();

  Lookups(JoinGraph graph, AccessPaths paths) {
    this.graph = graph;
    this.paths = paths;
  }

  /**
   * Empty unless this side of a join is one table, or groups of its rows, and a key or an index
   * suits the join. The plan has the part's columns, and then its value for each of the join's
   * keys.
   */
  Optional<Lookup> of(JoinTree side, JoinSizes.Meeting meeting) {
    if (!(side instanceof JoinTree.Leaf leaf)) {
      return Optional.empty();
    }
    JoinGraph.Part part = graph.parts().get(leaf.part());
    List<Expr> values = Lists.map(meeting.valuesOf(leaf.subset()), part::local);
    return known.computeIfAbsent(new Wanted(leaf.part(), values), wanted -> find(part, values));
  }

  private Optional<Lookup> find(JoinGraph.Part part, List<Expr> values) {
    Optional<TableRead> read = TableRead.of(part.plan());
    if (read.isEmpty()) {
      List<Expr> columns = Plans.both(Exprs.fields(part.plan().types()), values);
      return narrowed(part.plan(), fields(values.stream()))
          .map(lookup -> new Lookup(new Plan.Project(lookup.plan, columns), lookup.cost, false));
    }
    int width = part.end() - part.start();
    BitSet inValues =
        Exprs.usedFields(Lists.filter(values, value -> !(value instanceof Expr.Field)));
    IntPredicate unread = column -> inValues.get(column) && graph.isReadOnce(part.start() + column);
    return seek(read.get().plus(values).without(unread), Plans.range(width, width + values.size()));
  }

  /** Follows some columns down through filters, projections and groupings to a table. */
  private Optional<Lookup> narrowed(Plan plan, List<Integer> columns) {
    Optional<TableRead> read = TableRead.of(plan);
    if (read.isPresent()) {
      return seek(read.get(), columns);
    }
    Optional<Lookup> below;
    if (plan instanceof Plan.Filter filter) {
      below = narrowed(filter.input(), columns);
    } else if (plan instanceof Plan.Project project) {
      below = narrowed(project.input(), fields(columns.stream().map(project.expressions()::get)));
    } else if (plan instanceof Plan.Aggregate aggregate) {
      List<Expr> keys = aggregate.keys();
      List<Integer> grouped =
          fields(columns.stream().filter(at -> at < keys.size()).map(keys::get));
      below = TableRead.ofInput(aggregate).flatMap(input -> seek(input, grouped));
    } else {
      return Optional.empty();
    }
    return below.map(
        lookup -> new Lookup(plan.withInputs(List.of(lookup.plan)), lookup.cost, false));
  }

  private Optional<Lookup> seek(TableRead read, List<Integer> joined) {
    return Optional.of(read)
        .filter(TableRead::portable)
        .flatMap(portable -> paths.forLookup(portable, joined))
        .map(path -> new Lookup(path.plan(Direction.ANY), paths.cost(path, joined, 1), true));
  }

  private static List<Integer> fields(Stream<Expr> values) {
    return values
        .filter(Expr.Field.class::isInstance)
        .map(field -> ((Expr.Field) field).index())
        .toList();
  }
}
