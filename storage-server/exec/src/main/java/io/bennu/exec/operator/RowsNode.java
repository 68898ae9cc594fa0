package io.bennu.exec.operator;

import io.bennu.api.plan.Plan;
import io.bennu.api.scan.TableScan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.expr.Exprs;
import io.bennu.exec.expr.RowExpr;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.BatchStream;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.Run;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of a VALUES list. */
final class RowsNode implements Node {
  private final List<DataType> types;
  private final List<List<RowExpr>> rows;

  RowsNode(Plan.Rows plan) {
    types = plan.types();
    rows = plan.rows().stream()
        .map(row -> IntStream.range(0, types.size())
            .mapToObj(column -> RowExpr.of(Exprs.cast(row.get(column), types.get(column))))
            .toList())
        .toList();
  }

  @Override
  public TableScan open(Run run, long rowGoal, Sieve sieve) {
    return new BatchStream() {
      private int next;

      @Override
      public @Nullable Batch next() {
        int count = Math.min(rows.size() - next, Batch.MAX_ROWS);
        if (count == 0) {
          return null;
        }
        BatchBuilder batch = new BatchBuilder(types, count);
        long empty = batch.byteSize();
        while (batch.rowCount() < count && batch.byteSize() - empty < Batches.MAX_BYTES) {
          List<RowExpr> row = rows.get(next++);
          for (int column = 0; column < types.size(); column++) {
            batch
                .column(column)
                .appendValue(types.get(column), row.get(column).evaluate(run.bindings()));
          }
          batch.endRow();
        }
        return batch.batch();
      }
    };
  }
}
