package io.bennu.exec.window;

import io.bennu.api.Bisection;
import io.bennu.api.plan.Window;
import io.bennu.api.scan.TableScan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.aggregate.CountedRows;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Gather;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.BatchStream;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Slices;
import io.bennu.exec.run.Splitter;
import io.bennu.exec.spill.Chunks;
import io.bennu.exec.spill.Footprint;
import io.bennu.exec.spill.MemoryAccount;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Holds a few whole partitions at a time, and adds a column for each call. A partition that does
 * not fit goes to disk, and is taken a segment at a time.
 */
public final class WindowNode implements Node {
  /** What a row takes while a call is computed: its bounds, ranks and frame. */
  private static final int WORK_BYTES = 64;

  private final Node input;
  private final int width;
  private final List<DataType> heldTypes;
  private final int partitionKeys;
  private final List<WindowColumn> calls;
  private final boolean canSpill;

  /** The input has the plan's input columns, then its partition keys, then its order keys. */
  public WindowNode(Node input, Window plan) {
    List<DataType> types = new ArrayList<>(plan.input().types());
    this.input = input;
    this.width = types.size();
    plan.partition().forEach(key -> types.add(key.type()));
    plan.order().forEach(key -> types.add(key.value().type()));
    this.heldTypes = types;
    this.partitionKeys = plan.partition().size();
    this.calls = plan.calls().stream()
        .map(call -> WindowColumn.of(call, plan.order(), types))
        .toList();
    this.canSpill = calls.stream().allMatch(WindowColumn::canSpill);
  }

  @Override
  public TableScan open(Run run, long rowGoal, Sieve sieve) {
    TableScan sorted = Splitter.over(input.open(run, ALL_ROWS, Sieve.NONE));
    Windows windows = new Windows(run, BatchStream.of(run, sorted));
    run.onClose(windows::dropSpilled);
    return windows;
  }

  private final class Windows extends BatchStream {
    private final Run run;
    private final BatchStream sorted;
    private final MemoryAccount.Share memory;
    private BatchBuilder held = new BatchBuilder(heldTypes, 0);
    private BatchStream results;

    /** The rows of the last batch that start the next partition. */
    private @Nullable Batch leftOver;

    private boolean ended;

    /** Set while a partition is on disk, whose files are those of the run. */
    private @Nullable Run spilledRun;

    private SpilledPartition.@Nullable Segments spilled;
    private List<WindowColumn.BySegment> spilledCalls = List.of();

    Windows(Run run, BatchStream sorted) {
      this.run = run;
      this.sorted = sorted;
      this.memory = run.memory().new Share(CountedRows.USER);
      this.results = BatchStream.inTurn(run, Slices.NONE);
    }

    @Override
    public @Nullable Batch next() {
      Batch rows = results.next();
      while (rows == null && (spilled != null || !ended)) {
        results = BatchStream.inTurn(run, Slices.NONE);
        results = BatchStream.inTurn(run, spilled == null ? nextHeld() : nextSegment(spilled));
        rows = results.next();
      }
      return rows;
    }

    private @Nullable Batch read() {
      run.checkCancelled();
      Batch rows = leftOver == null ? sorted.next() : leftOver;
      leftOver = null;
      ended = rows == null;
      return rows;
    }

    /** The results of the next few partitions; none if they went to disk instead. */
    private TableScan nextHeld() {
      held.truncate(0);
      long bytes = 0;
      for (Batch rows = read(); rows != null; rows = read()) {
        int before = held.rowCount();
        bytes += rows.byteSize();
        long size = Math.max(held.byteSize(), 2 * bytes) + workBytes(before + rows.rowCount());
        if ((canSpill && Footprint.isUnwieldyToBuild(bytes, before)) || !memory.tryResize(size)) {
          if (canSpill && before > 0) {
            spill(rows);
            return Slices.NONE;
          }
          memory.resize(size);
        }
        held.append(rows);
        int start = lastPartitionStart(held.batch(), Math.max(1, before));
        if (start > 0) {
          leftOver = Batches.slice(rows, start - before, rows.rowCount());
          held.truncate(start);
          break;
        }
      }
      if (held.rowCount() == 0) {
        return Slices.NONE;
      }
      Partitions partitions = new HeldPartitions(run, held.batch(), width, width + partitionKeys);
      return withCalls(
          partitions, held.byteSize(), (call, told) -> calls.get(call).compute(partitions, told));
    }

    private long workBytes(int rows) {
      return (WORK_BYTES + (long) Long.BYTES * calls.size()) * rows;
    }

    /** 0 if no partition starts at or after the given row. */
    private int lastPartitionStart(Batch rows, int from) {
      int last = rows.size() - 1;
      return from > last || samePartition(rows, from - 1, rows, last)
          ? 0
          : Bisection.first(from, last, row -> samePartition(rows, row, rows, last));
    }

    /** What is held is the start of one partition. The given rows come next. */
    private void spill(Batch following) {
      Run part = run.part(run.round());
      spilledRun = part;
      SpilledPartition partition = new SpilledPartition(part, heldTypes, width + partitionKeys);
      Batch head = Gather.copy(held.batch().select(null, 1));
      Chunks.forEach(
          held.batch(), Batches.MAX_BYTES, (rows, bytes) -> partition.add(Gather.compact(rows)));
      held = new BatchBuilder(heldTypes, 0);
      memory.resize(0);
      for (Batch next = following; next != null; next = leftOver == null ? read() : null) {
        Batch rows = next;
        int end = Bisection.first(0, rows.rowCount(), row -> !samePartition(head, 0, rows, row));
        if (end > 0) {
          partition.add(Batches.slice(rows, 0, end));
        }
        if (end < rows.rowCount()) {
          leftOver = Batches.slice(rows, end, rows.rowCount());
        }
      }
      SpilledPartition.Segments segments = partition.finish();
      spilled = segments;
      spilledCalls = calls.stream().map(call -> call.over(segments)).toList();
    }

    private TableScan nextSegment(SpilledPartition.Segments segments) {
      SpilledPartition.Segment segment = segments.next();
      if (segment == null) {
        dropSpilled();
        return Slices.NONE;
      }
      return withCalls(
          segment,
          2 * segment.rows().byteSize(),
          (call, told) -> spilledCalls.get(call).compute(segment, told));
    }

    void dropSpilled() {
      if (spilledRun != null) {
        spilledRun.close();
      }
      spilledRun = null;
      spilled = null;
      spilledCalls = List.of();
    }

    private TableScan withCalls(
        Partitions partitions, long heldBytes, BiFunction<Integer, LongConsumer, Vector> compute) {
      Vector[] columns = new Vector[width + calls.size()];
      for (int column = 0; column < width; column++) {
        columns[column] = partitions.rows().column(column);
      }
      long bytes = heldBytes + workBytes(partitions.size());
      for (int call = 0; call < calls.size(); call++) {
        long soFar = bytes;
        Vector column = compute.apply(call, more -> memory.resize(soFar + more));
        columns[width + call] = column;
        bytes += column instanceof BytesVector text ? text.data().length : 0;
        memory.resize(bytes);
      }
      return Splitter.ifLong(
          Slices.of(new Batch(columns, partitions.size())), bytes, partitions.size());
    }

    @Override
    public void stop() {
      sorted.stop();
    }
  }

  private boolean samePartition(Batch rows, int row, Batch others, int other) {
    return Changes.same(rows, row, others, other, width, width + partitionKeys);
  }
}
