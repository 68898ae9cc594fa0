package io.bennu.exec.join;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.scan.BlockFilter;
import io.bennu.api.scan.TableScan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.exec.batch.Gather;
import io.bennu.exec.expr.Bindings;
import io.bennu.exec.expr.Condition;
import io.bennu.exec.expr.Kernel;
import io.bennu.exec.run.BatchStream;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Stage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Holds the right input in a hash table, and probes it from each piece of the left. */
public final class JoinNode implements Node {
  private final Node left;
  private final Node right;
  private final Plan.Join plan;
  private final List<DataType> leftTypes;
  private final List<DataType> rightTypes;
  private final List<Kernel.Factory> leftKeys;
  private final List<Kernel.Factory> rightKeys;
  private final Condition.@Nullable Factory residual;

  public JoinNode(Node left, Node right, Plan.Join plan) {
    this.left = left;
    this.right = right;
    this.plan = plan;
    this.leftTypes = plan.left().types();
    this.rightTypes = plan.right().types();
    this.leftKeys = plan.keys().stream().map(key -> Kernel.compile(key.left())).toList();
    this.rightKeys =
        plan.keys().stream().map(key -> Kernel.compile(key.right())).toList();
    Expr condition = plan.residual();
    this.residual = condition == null ? null : Condition.compile(condition);
  }

  @Override
  public TableScan open(Run run, long rowGoal, @Nullable BlockFilter blocks) {
    Bindings bindings = run.bindings();
    JoinTable table = new JoinTable(
        run,
        BatchStream.of(run, right.open(run, ALL_ROWS, null)),
        rightTypes,
        plan.keys(),
        Kernel.bindAll(rightKeys, bindings));
    Plan.JoinType type = plan.type();
    boolean keepsRight = type == Plan.JoinType.RIGHT || type == Plan.JoinType.FULL;
    boolean[] matched = keepsRight ? new boolean[table.rowCount()] : null;
    TableScan pairs = Stage.over(
        left.open(run, rowGoal, null),
        true,
        reader -> new JoinProbe(
            run,
            reader,
            type,
            table,
            Kernel.bindAll(leftKeys, bindings),
            residual == null ? null : residual.bindLazily(bindings),
            matched));
    return matched == null ? pairs : withUnmatched(BatchStream.of(run, pairs), table, matched);
  }

  /** Only when every pair is out is it known which right rows had none. */
  private BatchStream withUnmatched(BatchStream pairs, JoinTable table, boolean[] matched) {
    return new BatchStream() {
      private int next = -1;

      @Override
      public @Nullable Batch next() {
        if (next < 0) {
          Batch rows = pairs.next();
          if (rows != null) {
            return rows;
          }
          next = 0;
        }
        int[] rows = new int[Math.min(matched.length - next, Batch.MAX_ROWS)];
        int found = 0;
        for (; next < matched.length && found < rows.length; next++) {
          rows[found] = next;
          found += matched[next] ? 0 : 1;
        }
        return found == 0 ? null : alone(table, rows, found);
      }

      @Override
      public void stop() {
        pairs.stop();
      }
    };
  }

  private Batch alone(JoinTable table, int[] rows, int count) {
    int leftWidth = leftTypes.size();
    return Batch.lazy(
        leftWidth + rightTypes.size(),
        count,
        column -> column < leftWidth
            ? Gather.repeat(leftTypes.get(column), null, count)
            : new Gather().pick(table.rows().column(column - leftWidth), rows, count));
  }
}
