package io.bennu.exec.join;

import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Window;
import io.bennu.api.scan.TableScan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.expr.Kernel;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.BatchStream;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Stage;
import io.bennu.exec.run.Workers;
import io.bennu.exec.sort.SortNode;
import io.bennu.exec.spill.HashPartitions;
import io.bennu.exec.spill.MemoryAccount;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A hash join whose right input does not fit in memory. Both inputs are divided on disk by their
 * keys, and each pair of partitions is a {@link PartitionJoin}. If the left came in an order, a
 * sort by each row's place in the left restores it. Once it has the right, any thread may open it.
 */
final class SpilledJoin {
  private final Plan.Join plan;
  private final JoinSpec spec;
  private final SpilledSpecs specs;
  private final HashPartitions rights;
  private long rightRows;

  /** The bytes are those that the right had filled when it was refused more. */
  SpilledJoin(Plan.Join plan, JoinSpec spec, MemoryAccount memory, long bytes) {
    this.plan = plan;
    this.spec = spec;
    this.specs = SpilledSpecs.of(plan, spec);
    int count = plan.keys().isEmpty() ? 1 : HashPartitions.countFor(bytes);
    this.rights = new HashPartitions(memory, specs.whole().right.types, count, 0);
  }

  /** Takes what the table holds, the rows that it refused, and then the rest of the right. */
  void takeRight(Run run, JoinTable table, Batch refused, BatchStream rest) {
    HashPartitions.Writer writer = rights.new Writer(JoinSpec.USER);
    Kernel[] keys = spec.right.keys(run);
    Kernel[] spilledKeys = specs.whole().right.keys(run);
    Consumer<Batch> write = rows -> {
      rightRows += rows.rowCount();
      write(writer, rows, Batches.computed(rows, spilledKeys), spec.keepsRight());
    };
    table.drain(write);
    for (Batch rows = refused; rows != null; rows = rest.next()) {
      run.checkCancelled();
      write.accept(spec.needsOnlyKeys() ? Batches.computed(rows, keys) : rows);
    }
    writer.finish();
  }

  private void write(HashPartitions.Writer writer, Batch rows, Batch keys, boolean keepsUnmatched) {
    Batch wanted = keepsUnmatched ? keys : spec.matchable(keys);
    if (wanted.rowCount() > 0) {
      writer.add(rows.select(wanted.selection(), wanted.rowCount()), keys);
    }
  }

  /** Only while opening the run. */
  TableScan open(Run run, Function<Run, TableScan> left) {
    int width = plan.types().size();
    if (!hasOrder(plan)) {
      return Stage.firstColumns(partitions(run, left), width);
    } else if (plan.keys().isEmpty()) {
      return rowByRow(run, left.apply(run));
    }
    Node ordered = new SortNode(
        (part, rowGoal, sieve) -> partitions(part, left),
        Stream.concat(plan.types().stream(), Stream.of(DataType.BIGINT)).toList(),
        List.of(new Plan.SortKey(width, false, true)));
    return Stage.firstColumns(ordered.open(run, Node.ALL_ROWS, Sieve.NONE), width);
  }

  /** Whether anything above the plan could count on the order of its rows. */
  private static boolean hasOrder(Plan plan) {
    if (plan instanceof Plan.Scan scan) {
      return scan.direction() != Plan.Direction.ANY;
    } else if (plan instanceof Plan.Join join) {
      return join.type() != Plan.JoinType.RIGHT
          && join.type() != Plan.JoinType.FULL
          && hasOrder(join.left());
    } else if (plan instanceof Plan.Aggregate || plan instanceof Window) {
      return false;
    }
    return plan instanceof Plan.Sort
        || plan.inputs().isEmpty()
        || plan.inputs().stream().anyMatch(SpilledJoin::hasOrder);
  }

  /** The join's columns, and then the place of the left row. */
  private TableScan partitions(Run run, Function<Run, TableScan> left) {
    HashPartitions lefts = new HashPartitions(run.memory(), specs.leftTypes(), rights.count(), 0);
    run.consume(part -> Workers.drain(part, left.apply(part), () -> new LeftSink(run, lefts)));
    return PartitionJoin.ofAll(run, specs, lefts, rights, rightRows);
  }

  private final class LeftSink implements Workers.Sink {
    private final HashPartitions.Writer writer;
    private final Kernel[] keys;
    private long rowsSeen;

    LeftSink(Run run, HashPartitions lefts) {
      this.writer = lefts.new Writer(JoinSpec.USER);
      this.keys = spec.left.keys(run);
    }

    @Override
    public void add(Batch rows, int piece) {
      Batch placed = PartitionJoin.numbered(rows, SortNode.place(piece, rowsSeen));
      rowsSeen += rows.rowCount();
      write(writer, placed, Batches.computed(rows, keys), !spec.dropsUnmatchedLeft());
    }

    @Override
    public void finish() {
      writer.finish();
    }
  }

  /** Without keys each left row meets all of the right anyway, so its order costs no sort. */
  private TableScan rowByRow(Run run, TableScan lefts) {
    return Stage.over(lefts, true, reader -> new Stage.Step(reader) {
      private @Nullable SingleLookup single;
      private @Nullable Batch rows;
      private int nextRow;

      @Override
      public @Nullable Batch next() {
        Batch result = single == null ? null : single.next();
        while (result == null) {
          if (rows == null || nextRow == rows.rowCount()) {
            rows = input.next();
            nextRow = 0;
            if (rows == null) {
              return null;
            }
          }
          Batch row = Batches.slice(rows, nextRow, ++nextRow);
          single = SingleLookup.withAll(run, spec, row, rights.get(0));
          result = single.next();
        }
        return result;
      }
    });
  }
}
