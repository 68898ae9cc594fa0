package io.bennu.planner.rule;

import io.bennu.api.Lists;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.planner.expr.Exprs;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;

/** What a query wants of one table: the outputs of the rows that meet the conjuncts. */
record TableRead(Plan.Scan scan, List<Expr> conjuncts, List<Expr> outputs) {
  /** Empty unless the plan is a scan under any filters and then at most one projection. */
  static Optional<TableRead> of(Plan plan) {
    Plan below = plan instanceof Plan.Project project ? project.input() : plan;
    List<Expr> conjuncts = new ArrayList<>();
    while (below instanceof Plan.Filter filter) {
      conjuncts.addAll(0, Exprs.conjuncts(filter.condition()));
      below = filter.input();
    }
    if (!(below instanceof Plan.Scan scan)) {
      return Optional.empty();
    }
    return Optional.of(new TableRead(
        scan,
        conjuncts,
        plan instanceof Plan.Project ? plan.expressions() : Exprs.fields(scan.types())));
  }

  /** As {@link #of} for a node's input, but with only the outputs that its expressions read. */
  static Optional<TableRead> ofInput(Plan.Aggregate node) {
    BitSet used = Exprs.usedFields(node.expressions());
    return of(node.input()).map(read -> read.without(column -> !used.get(column)));
  }

  /** Whether the store can run all of it, which also makes it the same each time. */
  boolean portable() {
    return Lists.all(conjuncts, Expr::portable) && Lists.all(outputs, Expr::portable);
  }

  boolean isStable() {
    return Lists.all(Plans.both(conjuncts, outputs), Exprs::isStable);
  }

  /** With further outputs, which are given over the present ones. */
  TableRead plus(List<Expr> more) {
    return new TableRead(
        scan,
        conjuncts,
        Plans.both(outputs, Lists.map(more, expr -> Exprs.substitute(expr, outputs))));
  }

  /** With NULL for the outputs that nothing reads, so that no index needs to have them. */
  TableRead without(IntPredicate unread) {
    List<Expr> fewer = Lists.map(
        Plans.range(0, outputs.size()),
        i -> unread.test(i) ? new Expr.Literal(null, outputs.get(i).type()) : outputs.get(i));
    return new TableRead(scan, conjuncts, fewer);
  }

  /** The same read, from a scan that has every key column. */
  TableRead withWholeKey() {
    List<Column> columns = new ArrayList<>(scan.columns());
    for (KeyPart part : scan.table().key()) {
      if (KeyPredicates.fieldOf(scan, part.column().id()) < 0) {
        columns.add(part.column());
      }
    }
    return new TableRead(scan.withColumns(columns), conjuncts, outputs);
  }

  /** The scan's fields for the key's parts. It must have them all. */
  List<Expr> keyFields() {
    List<Expr> fields = Exprs.fields(scan.types());
    return Lists.map(
        scan.table().key(),
        part -> fields.get(KeyPredicates.fieldOf(scan, part.column().id())));
  }
}
