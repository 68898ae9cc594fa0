package io.bennu.exec.operator;

import io.bennu.api.plan.Plan;
import io.bennu.api.scan.TableScan;
import io.bennu.exec.aggregate.AggregateNode;
import io.bennu.exec.keys.KeySelector;
import io.bennu.exec.measure.Meters;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.Run;
import java.util.stream.IntStream;

/** Chooses the keys that a {@link Fragment} reads, and has it run where they lie. */
final class FragmentNode implements Node {
  private final Fragment whole;
  private final Fragment onExactKeys;
  private final ScanNode scan;
  private final Node here;
  private final Meters meters;

  /** For each of its columns, the scan's column that it is, or -1. */
  private final int[] sources;

  /** {@code here} gives the same rows from a scan. */
  FragmentNode(Fragment fragment, Node here, Meters meters) {
    this.whole = fragment;
    this.onExactKeys = fragment.withoutKeyFilter();
    this.scan = new ScanNode(fragment.scan(), fragment.scan().columns());
    this.here = here;
    this.meters = meters;
    this.sources = sources(fragment.plan());
  }

  private static int[] sources(Plan plan) {
    if (!(plan instanceof Plan.Unary unary)) {
      return IntStream.range(0, plan.types().size()).toArray();
    }
    int[] below = sources(unary.input());
    int[] own = plan instanceof Plan.Aggregate aggregate
        ? AggregateNode.sources(aggregate.keys(), aggregate.calls().size())
        : plan instanceof Plan.Project ? Sieve.sources(plan.expressions()) : null;
    return own == null
        ? below
        : IntStream.of(own).map(i -> i < 0 ? -1 : below[i]).toArray();
  }

  @Override
  public TableScan open(Run run, long rowGoal, Sieve sieve) {
    KeySelector.Selected selected = scan.seek(run, sieve.keysThrough(sources)).selected();
    Fragment fragment = selected.exact() ? onExactKeys : whole;
    TableScan rows = ((FragmentRunner) run.tables())
        .run(
            new FragmentRunner.Call(
                fragment,
                scan.request(),
                fragment.used(run.bindings().parameters()),
                fragment.reduces() ? ALL_ROWS : rowGoal,
                meters.measuresAny() ? figures -> meters.add(whole.plan(), figures) : null),
            selected.keys());
    if (rows == null) {
      return here.open(run, rowGoal, sieve);
    }
    meters.countRun(whole.plan());
    return rows;
  }
}
