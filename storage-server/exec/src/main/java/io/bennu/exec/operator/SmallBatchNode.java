package io.bennu.exec.operator;

import io.bennu.api.plan.Expr;
import io.bennu.api.scan.TableScan;
import io.bennu.api.scan.TableScan.PieceReader;
import io.bennu.api.vector.Batch;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Gather;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Stage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives its input's rows a few at a time, without gaps between their positions. */
record SmallBatchNode(Node input, int mostRows) implements Node {
  /** The input itself, unless the expressions over it need {@link BatchRows smaller batches}. */
  static Node under(List<Expr> expressions, Node input) {
    return of(BatchRows.of(expressions), input);
  }

  /** Likewise for a result of so many columns, each of which its reader copies. */
  static Node ofWidth(int columns, Node input) {
    return of(BatchRows.forBuffers(columns), input);
  }

  private static Node of(int rows, Node input) {
    return rows == Batch.MAX_ROWS ? input : new SmallBatchNode(input, rows);
  }

  @Override
  public TableScan open(Run run, long rowGoal, Sieve sieve) {
    return Stage.over(input.open(run, rowGoal, sieve), false, reader -> new PieceReader() {
      private @Nullable Batch rows;
      private int taken;

      @Override
      public void open(int piece) {
        rows = null;
        reader.open(piece);
      }

      @Override
      public @Nullable Batch next() {
        run.checkCancelled();
        if (rows == null || taken == rows.rowCount()) {
          rows = reader.next();
          taken = 0;
        }
        if (rows == null) {
          return null;
        }
        int from = taken;
        taken = Math.min(rows.rowCount(), from + mostRows);
        return Gather.compact(Batches.slice(rows, from, taken));
      }
    });
  }
}
