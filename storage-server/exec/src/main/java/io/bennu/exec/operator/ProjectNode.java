package io.bennu.exec.operator;

import io.bennu.api.Lists;
import io.bennu.api.plan.Expr;
import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Gather;
import io.bennu.exec.expr.Kernel;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.BatchStream;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Stage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives each batch other columns. Each is computed only when it is asked for. */
final class ProjectNode implements Node {
  /** Kernels size their buffers by position, so a batch this sparse is compacted first. */
  private static final int POSITIONS_PER_ROW = 32;

  private final Node input;
  private final List<Kernel.Factory> columns;
  private final int[] sources;
  private final boolean computes;

  /** Whether it calls a function that may count its calls, as that of a sequence does. */
  private final boolean inOrder;

  ProjectNode(Node input, List<Expr> expressions) {
    this.input = input;
    this.columns = Lists.map(expressions, Kernel::compile);
    this.sources = Sieve.sources(expressions);
    this.inOrder = !Lists.all(expressions, Expr::portable);
    this.computes = !Lists.all(expressions, Expr.Field.class::isInstance);
  }

  @Override
  public TableScan open(Run run, long rowGoal, Sieve sieve) {
    TableScan pieces = input.open(run, rowGoal, sieve.through(sources));
    return Stage.over(
        inOrder ? BatchStream.inTurn(run, pieces) : pieces,
        computes,
        reader -> new Stage.Step(reader) {
          private final Kernel[] kernels = Kernel.bindAll(columns, run.bindings());

          @Override
          public @Nullable Batch next() {
            Batch read = input.next();
            if (read == null) {
              return null;
            }
            boolean sparse = computes && read.rowCount() * POSITIONS_PER_ROW < read.size();
            return Batches.computed(sparse ? Gather.compact(read) : read, kernels);
          }
        });
  }
}
