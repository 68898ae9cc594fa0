package io.bennu.exec.operator;

import io.bennu.api.plan.Expr;
import io.bennu.api.scan.BlockFilter;
import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Gather;
import io.bennu.exec.expr.Kernel;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Stage;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives each batch other columns. Each is computed only when it is asked for. */
final class ProjectNode implements Node {
  /** Kernels size their buffers by position, so a batch this sparse is compacted first. */
  private static final int POSITIONS_PER_ROW = 32;

  private final Node input;
  private final List<Kernel.Factory> columns;
  private final int[] fields;
  private final boolean computes;

  ProjectNode(Node input, List<Expr> expressions) {
    this.input = input;
    this.columns = expressions.stream().map(Kernel::compile).toList();
    this.fields = fields(expressions);
    this.computes = IntStream.of(fields).anyMatch(field -> field < 0);
  }

  /** The input column that each expression is, or -1 for one that is computed. */
  static int[] fields(List<Expr> expressions) {
    return expressions.stream()
        .mapToInt(expr -> expr instanceof Expr.Field field ? field.index() : -1)
        .toArray();
  }

  @Override
  public TableScan open(Run run, long rowGoal, @Nullable BlockFilter blocks) {
    BlockFilter inputBlocks = blocks == null ? null : block -> blocks.mayMatch(project(block));
    return Stage.over(
        input.open(run, rowGoal, inputBlocks), computes, reader -> new Stage.Step(reader) {
          private final Kernel[] kernels = Kernel.bindAll(columns, run.bindings());

          @Override
          public @Nullable Batch next() {
            Batch read = input.next();
            if (read == null) {
              return null;
            }
            boolean sparse = computes && read.rowCount() * POSITIONS_PER_ROW < read.size();
            Batch rows = sparse ? Gather.compact(read) : read;
            return Batches.withColumns(
                rows, kernels.length, column -> kernels[column].evaluate(rows));
          }
        });
  }

  private BlockFilter.Statistics project(BlockFilter.Statistics block) {
    return new BlockFilter.Statistics() {
      @Override
      public long min(int column) {
        return fields[column] < 0 ? Long.MIN_VALUE : block.min(fields[column]);
      }

      @Override
      public long max(int column) {
        return fields[column] < 0 ? Long.MAX_VALUE : block.max(fields[column]);
      }

      @Override
      public boolean hasNulls(int column) {
        return fields[column] < 0 || block.hasNulls(fields[column]);
      }
    };
  }
}
