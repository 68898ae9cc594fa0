package io.bennu.exec.window;

import io.bennu.api.plan.Window;
import io.bennu.api.scan.TableScan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.BatchStream;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Slices;
import io.bennu.exec.run.Splitter;
import io.bennu.exec.spill.MemoryAccount;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Holds a few whole partitions at a time, and adds a column for each call. */
public final class WindowNode implements Node {
  /** What a row takes while a call is computed: its bounds, ranks and frame. */
  private static final int WORK_BYTES = 64;

  private final Node input;
  private final int width;
  private final List<DataType> heldTypes;
  private final int partitionKeys;
  private final List<WindowColumn> calls;

  /** The input has the plan's input columns, then its partition keys, then its order keys. */
  public WindowNode(Node input, Window plan) {
    List<DataType> types = new ArrayList<>(plan.input().types());
    this.input = input;
    this.width = types.size();
    plan.partition().forEach(key -> types.add(key.type()));
    plan.order().forEach(key -> types.add(key.value().type()));
    this.heldTypes = types;
    this.partitionKeys = plan.partition().size();
    this.calls =
        plan.calls().stream().map(call -> WindowColumn.of(call, plan.order())).toList();
  }

  @Override
  public TableScan open(Run run, long rowGoal, Sieve sieve) {
    TableScan sorted = Splitter.over(input.open(run, ALL_ROWS, Sieve.NONE));
    return new Chunks(run, BatchStream.of(run, sorted));
  }

  private final class Chunks extends BatchStream {
    private final Run run;
    private final BatchStream sorted;
    private final MemoryAccount.Share memory;
    private final BatchBuilder held = new BatchBuilder(heldTypes, 0);
    private BatchStream results;

    /** The rows of the last batch that start a partition of the next chunk. */
    private @Nullable Batch leftOver;

    private boolean ended;

    Chunks(Run run, BatchStream sorted) {
      this.run = run;
      this.sorted = sorted;
      this.memory = run.memory().new Share("A window function");
      this.results = BatchStream.inTurn(run, Slices.NONE);
    }

    @Override
    public @Nullable Batch next() {
      Batch rows = results.next();
      if (rows == null && !ended) {
        readChunk();
        results =
            BatchStream.inTurn(run, held.rowCount() == 0 ? Slices.NONE : Slices.of(compute()));
        rows = results.next();
      }
      return rows;
    }

    private void readChunk() {
      held.truncate(0);
      if (leftOver != null) {
        held.append(leftOver);
      }
      for (Batch rows = sorted.next(); rows != null; rows = sorted.next()) {
        run.checkCancelled();
        int before = held.rowCount();
        memory.resize(held.byteSize() + rows.byteSize() + (long) WORK_BYTES * before);
        held.append(rows);
        int start = lastPartitionStart(held.batch(), Math.max(1, before));
        if (start > 0) {
          leftOver = Batches.slice(rows, start - before, rows.rowCount());
          held.truncate(start);
          return;
        }
      }
      ended = true;
    }

    /** 0 if no partition starts at or after the given row. */
    private int lastPartitionStart(Batch rows, int from) {
      for (int row = rows.size() - 1; row >= from && partitionKeys > 0; row--) {
        if (!Partitions.continues(rows, row, width, width + partitionKeys)) {
          return row;
        }
      }
      return 0;
    }

    private Batch compute() {
      Batch rows = held.batch();
      Partitions partitions = new Partitions(run, rows, width, width + partitionKeys);
      Vector[] columns = new Vector[width + calls.size()];
      for (int column = 0; column < width; column++) {
        columns[column] = rows.column(column);
      }
      long bytes = held.byteSize() + (long) WORK_BYTES * rows.size();
      for (int i = 0; i < calls.size(); i++) {
        long soFar = bytes;
        Vector column = calls.get(i).compute(partitions, more -> memory.resize(soFar + more));
        columns[width + i] = column;
        bytes += (long) Long.BYTES * rows.size()
            + (column instanceof BytesVector text ? text.data().length : 0);
        memory.resize(bytes);
      }
      return new Batch(columns, rows.size());
    }

    @Override
    public void stop() {
      sorted.stop();
    }
  }
}
