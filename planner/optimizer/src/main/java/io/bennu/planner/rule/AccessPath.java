package io.bennu.planner.rule;

import io.bennu.api.Lists;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.TableStatistics;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.JoinStrategy;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Plan.Direction;
import io.bennu.api.plan.Plan.JoinKey;
import io.bennu.api.plan.Plan.JoinType;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One way to serve a {@link TableRead}: a scan of the table, of an index, or of an index whose
 * entries are then looked up in the table.
 *
 * @param index null if the table itself is scanned
 * @param early the conjuncts that the scan's own columns decide
 * @param outputs over the scan's columns, followed by those of the fetch
 */
record AccessPath(
    @Nullable Index index,
    Plan.Scan scan,
    List<Expr> early,
    KeyPredicates keys,
    @Nullable Fetch fetch,
    List<Expr> outputs) {

  /** The lookup of an entry's row, and the conjuncts that need it. */
  record Fetch(Plan.Scan table, List<JoinKey> on, List<Expr> late) {}

  /** How often a scan starts anew, and the share of its table's rows that it reads. */
  private record Reach(double seeks, double share) {
    double cost(double rows) {
      return Costs.SEEK * seeks + Costs.SCAN * rows * share;
    }
  }

  static AccessPath ofTable(TableRead read, boolean skips) {
    KeyPredicates keys = new KeyPredicates(read.scan(), read.conjuncts(), skips);
    return new AccessPath(null, read.scan(), read.conjuncts(), keys, null, read.outputs());
  }

  Plan plan(Direction direction) {
    Plan rows = keys.plan(direction);
    if (fetch != null) {
      Plan table = fetch.table.withDirection(Direction.ANY);
      rows = FilterPushdown.place(
          new Plan.Join(JoinType.INNER, rows, table, fetch.on, null, JoinStrategy.LOOKUP),
          fetch.late);
    }
    return Plans.project(rows, outputs);
  }

  /** Whether it finds at most one row, by the key or by a unique index. */
  boolean isPoint() {
    return keys.fixedPrefix() == scan.table().key().size();
  }

  /** Whether the conjuncts spare it some of the table's rows. */
  boolean narrows() {
    if (index == null) {
      return !keys.testsOf(0).isEmpty();
    }
    return index.filter() != null
        || IntStream.range(0, index.firstPart() + index.partCount())
            .anyMatch(part -> !keys.testsOf(part).isEmpty());
  }

  /** Whether a join on these outputs can look its rows up. */
  boolean seeksBy(List<Integer> joined) {
    int part = 0;
    while (part < scan.table().key().size() && !joins(joined, part)) {
      if (Double.isInfinite(keys.valueCount(part++))) {
        return false;
      }
    }
    return part < scan.table().key().size();
  }

  private boolean joins(List<Integer> joined, int part) {
    return Lists.any(joined, output -> keys.partOf(outputs.get(output)) == part);
  }

  /**
   * The cost of one run.
   *
   * @param statistics of the table or index that is scanned
   * @param joined the outputs for which a join gives one value in each run
   * @param taken the share of the rows that is read before the reader has enough
   */
  double cost(Estimates estimates, TableStatistics statistics, List<Integer> joined, double taken) {
    Estimate stored = index == null
        ? Estimate.of(scan, statistics)
        : Estimate.of(scan, statistics, index.firstPart());
    double joinShare = 1;
    double best = new Reach(1, taken).cost(stored.rows());
    Reach reach = new Reach(1, 1);
    List<KeyPart> parts = scan.table().key();
    for (int part = 0; part < parts.size(); part++) {
      int field = KeyPredicates.fieldOf(scan, parts.get(part).column().id());
      Spread values = field < 0 ? Spread.UNKNOWN : stored.columns().get(field);
      double share;
      double count;
      if (joins(joined, part)) {
        share = values.shareOfOne();
        count = 1;
        joinShare *= share;
      } else {
        share = estimates.share(stored.withRows(stored.rows() * reach.share), keys.testsOf(part));
        count = keys.valueCount(part);
      }
      // A range is one seek if the key filter ends here, and else one for each value in it.
      boolean listed = Double.isFinite(count);
      Reach ending = new Reach(reach.seeks * (listed ? count : 1), reach.share * share);
      best = Math.min(best, Costs.SEEK + taken * (ending.cost(stored.rows()) - Costs.SEEK));
      reach = listed
          ? ending
          : new Reach(reach.seeks * Math.max(1, values.distinct() * share), ending.share);
    }
    if (fetch == null) {
      return best;
    }
    double entries = stored.rows() * joinShare * estimates.share(stored, early);
    return best + Costs.SEEK * Math.max(1, entries * taken);
  }
}
