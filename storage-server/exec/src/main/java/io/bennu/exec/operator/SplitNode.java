package io.bennu.exec.operator;

import io.bennu.api.scan.BlockFilter;
import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Vectors;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Stage;
import org.jspecify.annotations.Nullable;

/** Cuts batches of long values into smaller ones, so that whoever copies them needs little room. */
final class SplitNode implements Node {
  private final Node input;

  SplitNode(Node input) {
    this.input = input;
  }

  @Override
  public TableScan open(Run run, long rowGoal, @Nullable BlockFilter blocks) {
    return Stage.over(input.open(run, rowGoal, blocks), false, reader -> new Stage.Step(reader) {
      private @Nullable Batch large;
      private int next;

      @Override
      public @Nullable Batch next() {
        Batch rows = large;
        if (rows == null) {
          rows = input.next();
          if (rows == null || rows.byteSize() <= Batches.MAX_BYTES) {
            return rows;
          }
          next = 0;
        }
        int from = next;
        for (long bytes = 0; next < rows.rowCount() && bytes < Batches.MAX_BYTES; next++) {
          bytes += Vectors.rowBytes(rows, rows.position(next));
        }
        large = next < rows.rowCount() ? rows : null;
        return Batches.slice(rows, from, next);
      }
    });
  }
}
