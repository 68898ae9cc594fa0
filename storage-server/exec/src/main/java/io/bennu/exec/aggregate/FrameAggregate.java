package io.bennu.exec.aggregate;

import static java.util.Objects.requireNonNull;

import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.Plan;
import io.bennu.api.scan.TableScan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.exec.batch.Gather;
import io.bennu.exec.run.Run;
import io.bennu.exec.spill.SpilledRows;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/**
 * An aggregate of each row's frame, in time that does not grow with the frame's size. Immutable.
 */
public final class FrameAggregate {
  /** What the work on a held frame takes for each of its values. */
  private static final int WORK_BYTES = 64;

  /** The result for each of some frames. */
  public interface OfFrames {
    Vector of(Frames frames, LongConsumer memory);
  }

  private final AggregateCall exact;
  private final CompiledCall call;
  private final DataType type;
  private final boolean counts;

  public FrameAggregate(AggregateCall given) {
    boolean approximate = given.kind() == AggregateCall.Kind.APPROX_COUNT_DISTINCT;
    this.counts = approximate || given.kind() == AggregateCall.Kind.COUNT;
    this.type = given.type();
    this.exact = approximate
        ? new AggregateCall(
            AggregateCall.Kind.COUNT, given.arguments(), true, given.filter(), List.of(), type)
        : given;
    this.call = CompiledCall.of(exact, true);
  }

  /** Whether a frame's result can be put together from those of its parts. */
  public boolean isSummary() {
    return call.ordered() == null && !call.distinct();
  }

  /** The one result of some rows. */
  public Vector ofAll(Run run, List<DataType> types, TableScan rows) {
    List<Vector> result = new ArrayList<>();
    new Grouping(types, List.of(), List.of(exact))
        .forEach(run, rows, row -> result.add(Gather.copy(row).column(0)));
    return result.get(0);
  }

  /**
   * For rows on disk. Unless it {@link #isSummary}, the frames of one request must fit in memory.
   */
  public OfFrames over(Run run, SpilledRows rows) {
    CountedRows counted =
        new CountedRows(run, rows, call.inputTypes(), call.new Reader(run.bindings())::read);
    OfFrames results = isSummary()
        ? new SpilledFrames(run, call, type, counted.inputs())::of
        : (frames, memory) -> byLoading(run, counted.inputs(), frames, memory);
    return (frames, memory) -> onceForEqual(frames.among(counted::before), results, memory);
  }

  private Vector byLoading(Run run, SpilledRows inputs, Frames frames, LongConsumer memory) {
    int[][] bounds = frames.bounds();
    int from = IntStream.of(bounds[0]).min().orElseThrow();
    int to = IntStream.of(bounds[bounds.length - 1]).max().orElseThrow();
    long bytes = 2 * inputs.largestChunk() * (inputs.chunkOf(to) - inputs.chunkOf(from) + 1)
        + (long) WORK_BYTES * (to - from);
    memory.accept(bytes);
    Batch held =
        from < to ? inputs.range(from, to) : new BatchBuilder(call.inputTypes(), 0).batch();
    return aggregate(
        run, held, frames.among(row -> row - from), more -> memory.accept(bytes + more));
  }

  /**
   * The result for each row.
   *
   * @param rows any number, without a selection
   * @param memory is told how many bytes the work takes, as that grows
   */
  public Vector evaluate(Run run, Batch rows, Frames frames, LongConsumer memory) {
    int[] before = new int[rows.size() + 1];
    Batch inputs = readInputs(run, rows, before);
    long inputBytes = inputs.byteSize();
    LongConsumer grown = bytes -> memory.accept(inputBytes + bytes);
    grown.accept(0);
    return onceForEqual(
        inputs.size() == rows.size() ? frames : frames.among(row -> before[row]),
        (different, told) -> aggregate(run, inputs, different, told),
        grown);
  }

  /** Neighbours with the same frame share one result. */
  private static Vector onceForEqual(Frames frames, OfFrames results, LongConsumer memory) {
    int count = frames.count();
    int[] resultOfRow = new int[count];
    int[] firsts = new int[count];
    int different = 0;
    for (int row = 0; row < count; row++) {
      if (row == 0 || !frames.same(row, row - 1)) {
        firsts[different++] = row;
      }
      resultOfRow[row] = different - 1;
    }
    return different == count
        ? results.of(frames, memory)
        : new Gather().pick(results.of(frames.of(firsts, different), memory), resultOfRow, count);
  }

  /** The inputs of the rows that count. It notes how many of those lie before each row. */
  private Batch readInputs(Run run, Batch rows, int[] before) {
    CompiledCall.Reader reader = call.new Reader(run.bindings());
    BatchBuilder inputs = new BatchBuilder(call.inputTypes(), rows.size());
    for (int from = 0; from < rows.size(); from += Batch.MAX_ROWS) {
      run.checkCancelled();
      int to = Math.min(rows.size(), from + Batch.MAX_ROWS);
      Batch read = reader.read(Gather.range(rows, from, to));
      for (int row = 0; row < read.rowCount(); row++) {
        before[from + read.position(row) + 1] = 1;
      }
      if (read.rowCount() > 0) {
        inputs.append(read);
      }
    }
    for (int row = 0; row < rows.size(); row++) {
      before[row + 1] += before[row];
    }
    return inputs.batch();
  }

  private Vector aggregate(Run run, Batch inputs, Frames frames, LongConsumer memory) {
    Ordered ordered = call.ordered();
    if (isSummary()) {
      return new FrameSummaries(requireNonNull(call.summaries()), inputs)
          .of(run, frames, memory)
          .results(0, frames.count());
    }
    List<Plan.SortKey> keys = ordered != null
        ? ordered.keys(call.distinct())
        : IntStream.range(0, inputs.width())
            .mapToObj(column -> new Plan.SortKey(column, false, true))
            .toList();
    MovingFrame frame =
        new MovingFrame(inputs, keys, ordered != null && ordered.fromLast(), call.distinct());
    if (ordered == null && !counts) {
      return distinctSummaries(run, inputs, frames, frame, memory);
    }
    VectorBuilder results = VectorBuilder.of(type, frames.count());
    for (int row = 0; row < frames.count(); row++) {
      run.checkCancelled();
      frame.moveTo(frames, row);
      if (ordered == null) {
        ((LongVectorBuilder) results).append(frame.size());
      } else {
        ordered.append(inputs.column(0), frame, run.bindings(), results);
        memory.accept(results.byteSize());
      }
    }
    return results.vector();
  }

  /** A summary cannot take a value back, so a frame that loses one is summed afresh. */
  private Vector distinctSummaries(
      Run run, Batch inputs, Frames frames, MovingFrame frame, LongConsumer memory) {
    Summary results = requireNonNull(call.summaries()).get();
    results.ensure(frames.count());
    int[] positions = new int[inputs.size()];
    for (int row = 0; row < frames.count(); row++) {
      run.checkCancelled();
      int count = 0;
      if (frame.moveTo(frames, row) && row > 0) {
        results.combine(row, results, row - 1);
        count = frame.entered(positions);
      } else {
        for (; count < frame.size(); count++) {
          positions[count] = frame.position(count);
        }
      }
      if (count > 0) {
        results.addRun(row, inputs.column(0), positions, 0, count);
      }
    }
    memory.accept(results.byteSize());
    return results.results(0, frames.count());
  }
}
