package io.bennu.exec.aggregate;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.scan.BlockFilter;
import io.bennu.api.scan.TableScan;
import io.bennu.api.scan.TableScan.PieceReader;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.exec.expr.Kernel;
import io.bennu.exec.hash.KeyTable;
import io.bennu.exec.run.MemoryAccount;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Stage;
import io.bennu.exec.run.Workers;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Each thread groups the pieces that it reads. Then their tables are merged, in pairs. */
public final class AggregateNode implements Node {
  private static final int GROUPS_PER_PIECE = 16 * Batch.MAX_ROWS;

  private final Node input;
  private final List<DataType> keyTypes;
  private final List<Kernel.Factory> keys;
  private final List<CompiledCall> calls;

  public AggregateNode(Node input, Plan.Aggregate plan) {
    this.input = input;
    this.keyTypes = plan.keys().stream().map(Expr::type).toList();
    this.keys = plan.keys().stream().map(Kernel::compile).toList();
    this.calls = plan.calls().stream().map(CompiledCall::of).toList();
  }

  @Override
  public TableScan open(Run run, long rowGoal, @Nullable BlockFilter blocks) {
    MemoryAccount memory = run.memory();
    Supplier<Groups> newGroups =
        () -> new Groups(run.bindings(), keyTypes, keys, calls, memory.new Share("A grouping"));
    List<Groups> tables = Workers.drain(run, input.open(run, ALL_ROWS, null), newGroups);
    while (tables.size() > 1) {
      List<Groups> round = tables;
      int kept = (round.size() + 1) / 2;
      Workers.forEach(run, round.size() - kept, i -> round.get(i).absorb(round.get(kept + i)));
      tables = List.copyOf(round.subList(0, kept));
    }
    Groups groups = tables.isEmpty() ? newGroups.get() : tables.get(0);
    KeyTable.Keys results = groups.results();
    int count = groups.size();
    return new Stage(
        (count + GROUPS_PER_PIECE - 1) / GROUPS_PER_PIECE, false, () -> new PieceReader() {
          private int next;
          private int end;

          @Override
          public void open(int piece) {
            next = piece * GROUPS_PER_PIECE;
            end = Math.min(count, next + GROUPS_PER_PIECE);
          }

          @Override
          public @Nullable Batch next() {
            int from = next;
            next = Math.min(end, from + Batch.MAX_ROWS);
            return from == end ? null : results.slice(from, next);
          }
        });
  }
}
