package io.bennu.exec.operator;

import io.bennu.api.Lists;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.exec.aggregate.AggregateNode;
import io.bennu.exec.expr.Exprs;
import io.bennu.exec.measure.Meters;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.Node;
import io.bennu.exec.sort.SortNode;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parts a plan over tables that lie elsewhere into {@link Fragment}s, and what finishes them. */
final class FragmentCompiler {
  private final Meters meters;

  /** For the runs that read the rows after all. */
  private final NodeCompiler here;

  FragmentCompiler(Meters meters) {
    this.meters = meters;
    this.here = new NodeCompiler(part -> false, meters);
  }

  /**
   * For a plan that {@link Fragment#isRowByRow}. What it computes last is computed here, and so
   * only for the rows that are taken: another row's error must not fail the query.
   */
  Node rows(Plan plan) {
    List<Expr> values = plan.expressions();
    if (!(plan instanceof Plan.Project project)
        || Lists.all(values, Expr.Field.class::isInstance)) {
      return fragment(plan);
    }
    BitSet read = new BitSet();
    values.forEach(value -> Exprs.addFields(value, read));
    List<Expr> fields = Sieve.fieldsOf(project.input().types());
    int[] kept = read.stream().toArray();
    Node input = fragment(
        new Plan.Project(project.input(), read.stream().mapToObj(fields::get).toList()));
    List<Expr> moved = Lists.map(
        values, value -> Exprs.moveFields(value, field -> Arrays.binarySearch(kept, field)));
    return meters.around(plan, new ProjectNode(SmallBatchNode.under(moved, input), moved));
  }

  /** Null unless the groups can be made in parts. */
  @Nullable
  Node groups(Plan.Aggregate plan) {
    return Fragment.isRowByRow(plan.input()) && AggregateNode.splits(plan)
        ? AggregateNode.ofParts(plan, this::fragment)
        : null;
  }

  /** The limit's input, of which each stretch gives only its first rows. Null unless it can. */
  @Nullable
  Node leading(Plan.Limit limit) {
    if (limit.fetch() == null
        || !(limit.input() instanceof Plan.Sort sort)
        || sort.keys().isEmpty()
        || !Fragment.isRowByRow(sort.input())) {
      return null;
    }
    // New operators, as the meters of the given ones count what is done here.
    Fragment fragment = new Fragment(
        new Plan.Limit(new Plan.Sort(sort.input(), sort.keys()), limit.offset(), limit.fetch()));
    // Ties keep the order of the input, which buckets have only once they are merged.
    return Fragment.ordersBuckets(fragment.scan())
        ? null
        : meters.around(sort, new SortNode(node(fragment), sort.types(), sort.keys()));
  }

  private Node fragment(Plan plan) {
    return node(new Fragment(plan));
  }

  private Node node(Fragment fragment) {
    return new FragmentNode(fragment, here.compileFragment(fragment.plan()), meters);
  }
}
