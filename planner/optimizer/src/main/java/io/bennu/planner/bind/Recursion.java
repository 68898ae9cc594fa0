package io.bennu.planner.bind;

import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Recursive;
import io.bennu.api.plan.WorkTable;
import io.bennu.api.type.DataType;
import io.bennu.planner.expr.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One query of WITH RECURSIVE: the UNION of seeds, and of steps that read the round before. */
final class Recursion {
  private final int id;
  private final boolean all;
  private final List<String> labels;
  private final List<Derived> seeds = new ArrayList<>();
  private final List<Derived> steps = new ArrayList<>();
  private List<DataType> types = List.of();
  private int reads;

  /** No other recursion of the statement has the id. */
  Recursion(int id, Derived seed, boolean all) {
    this.id = id;
    this.all = all;
    this.labels = seed.labels();
    seeds.add(seed);
  }

  int width() {
    return labels.size();
  }

  /** What the query's name stands for inside it. */
  Derived read() {
    reads++;
    return new Derived(labels, () -> new WorkTable(id, types), 1);
  }

  int reads() {
    return reads;
  }

  void add(Derived branch, boolean isStep) {
    (isStep ? steps : seeds).add(branch);
  }

  Derived result() {
    int tables = Stream.concat(seeds.stream(), steps.stream())
        .mapToInt(branch -> Math.max(1, branch.tableCount()))
        .sum();
    return new Derived(labels, this::plan, tables);
  }

  /**
   * A column that a step widens loses its limits, and the steps are typed again until none does.
   */
  private Plan plan() {
    Plan seed = SetOperations.union(plans(seeds), all || !steps.isEmpty());
    if (steps.isEmpty()) {
      return seed;
    }
    types = types.isEmpty() ? seed.types() : types;
    while (true) {
      List<Plan> next = plans(steps);
      List<DataType> wider = widened(next);
      if (wider.equals(types)) {
        Plan step =
            next.size() == 1 ? Columns.convert(next.get(0), types) : Columns.concat(next, types);
        return new Recursive(id, Columns.convert(seed, types), step, !all);
      }
      types = wider;
    }
  }

  private List<DataType> widened(List<Plan> next) {
    List<Plan> rows = new ArrayList<>(next);
    rows.add(0, new WorkTable(id, types));
    List<DataType> common = SetOperations.commonTypes(rows, "UNION");
    return IntStream.range(0, width())
        .mapToObj(
            i -> common.get(i).equals(types.get(i)) ? types.get(i) : Types.unbounded(common.get(i)))
        .toList();
  }

  private static List<Plan> plans(List<Derived> branches) {
    return branches.stream().map(branch -> branch.plan().get()).toList();
  }
}
