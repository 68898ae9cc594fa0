package io.bennu.exec.operator;

import io.bennu.api.plan.Expand;
import io.bennu.api.scan.TableScan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.expr.Exprs;
import io.bennu.exec.expr.Kernel;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Stage;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives each batch once for each projection. */
final class ExpandNode implements Node {
  private final Node input;
  private final List<List<Kernel.Factory>> projections;

  ExpandNode(Node input, Expand plan) {
    List<DataType> types = plan.types();
    this.input = input;
    this.projections = plan.projections().stream()
        .map(projection -> IntStream.range(0, types.size())
            .mapToObj(i -> Kernel.compile(Exprs.cast(projection.get(i), types.get(i))))
            .toList())
        .toList();
  }

  @Override
  public TableScan open(Run run, long rowGoal, Sieve sieve) {
    return Stage.over(input.open(run, rowGoal, Sieve.NONE), true, reader -> new Stage.Step(reader) {
      private final List<Kernel[]> kernels = projections.stream()
          .map(projection -> Kernel.bindAll(projection, run.bindings()))
          .toList();
      private @Nullable Batch current;
      private int next;

      @Override
      public @Nullable Batch next() {
        Batch rows = next == 0 ? input.next() : current;
        current = rows;
        if (rows == null) {
          return null;
        }
        Kernel[] columns = kernels.get(next);
        next = (next + 1) % kernels.size();
        return Batches.computed(rows, columns);
      }
    });
  }
}
