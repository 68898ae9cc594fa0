package io.bennu.exec.operator;

import io.bennu.api.plan.Expr;
import io.bennu.api.scan.TableScan;
import io.bennu.exec.expr.BlockBounds;
import io.bennu.exec.expr.Condition;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Stage;

/** Narrows each batch's selection, and tells the scan which blocks cannot match. */
final class FilterNode implements Node {
  private final Node input;
  private final Condition.Factory condition;
  private final BlockBounds bounds;

  FilterNode(Node input, Expr condition) {
    this.input = input;
    this.condition = Condition.compile(condition);
    this.bounds = new BlockBounds(condition);
  }

  @Override
  public TableScan open(Run run, long rowGoal, Sieve sieve) {
    Sieve below = sieve.withBlocks(bounds.bind(run.bindings(), sieve.blocks()));
    return Stage.filter(run, input.open(run, rowGoal, below), condition);
  }
}
