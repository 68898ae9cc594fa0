package io.bennu.exec.operator;

import io.bennu.api.plan.Expr;
import io.bennu.api.scan.BlockFilter;
import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.exec.batch.Buffers;
import io.bennu.exec.expr.BlockBounds;
import io.bennu.exec.expr.Condition;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Stage;
import org.jspecify.annotations.Nullable;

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
  public TableScan open(Run run, long rowGoal, @Nullable BlockFilter blocks) {
    return filter(run, input.open(run, rowGoal, bounds.bind(run.bindings(), blocks)), condition);
  }

  static TableScan filter(Run run, TableScan pieces, Condition.Factory condition) {
    return Stage.over(pieces, true, reader -> new Stage.Step(reader) {
      private final Condition test = condition.bindLazily(run.bindings());
      private int[] selection = Buffers.NO_INTS;

      @Override
      public @Nullable Batch next() {
        for (Batch rows = input.next(); rows != null; rows = input.next()) {
          selection = Buffers.fit(selection, rows.rowCount());
          Batch matching = test.filter(rows, selection);
          if (matching.rowCount() > 0) {
            return matching;
          }
          run.checkCancelled();
        }
        return null;
      }
    });
  }
}
