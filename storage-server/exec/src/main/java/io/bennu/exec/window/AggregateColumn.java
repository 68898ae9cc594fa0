package io.bennu.exec.window;

import io.bennu.api.plan.Frame;
import io.bennu.api.plan.OrderKey;
import io.bennu.api.plan.WindowCall;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Vector;
import io.bennu.exec.aggregate.FrameAggregate;
import io.bennu.exec.batch.Gather;
import java.util.List;
import java.util.function.LongConsumer;

/** An aggregate of each row's frame. */
final class AggregateColumn implements WindowColumn {
  private final FrameFinder frames;
  private final FrameAggregate function;
  private final List<DataType> inputTypes;
  private final boolean wholePartition;
  private final boolean bounded;

  AggregateColumn(WindowCall.Aggregate call, List<OrderKey> order, List<DataType> inputTypes) {
    Frame frame = call.frame();
    this.frames = new FrameFinder(frame, order);
    this.function = new FrameAggregate(call.call());
    this.inputTypes = inputTypes;
    boolean allPeers = order.isEmpty() && frame.unit() != Frame.Unit.ROWS;
    boolean fromStart = reachesEnd(frame.start(), allPeers);
    boolean toEnd = reachesEnd(frame.end(), allPeers);
    this.wholePartition = fromStart && toEnd && frame.exclusion() == Frame.Exclusion.NO_OTHERS;
    this.bounded = !fromStart && !toEnd;
  }

  private static boolean reachesEnd(Frame.Bound bound, boolean allPeers) {
    return bound.offset() == null && (allPeers || bound.side() != Frame.Side.CURRENT_ROW);
  }

  @Override
  public Vector compute(Partitions partitions, LongConsumer memory) {
    return function.evaluate(partitions.run(), partitions.rows(), frames.find(partitions), memory);
  }

  @Override
  public boolean canSpill() {
    return wholePartition || bounded || function.isSummary();
  }

  @Override
  public BySegment over(SpilledPartition.Segments partition) {
    if (wholePartition) {
      Vector result = function.ofAll(partition.run(), inputTypes, partition.rows());
      return (segment, memory) ->
          new Gather().pick(result, new int[segment.size()], segment.size());
    }
    FrameAggregate.OfFrames results = function.over(partition.run(), partition.rows());
    return (segment, memory) ->
        results.of(frames.find(segment).among(row -> segment.first() + row), memory);
  }
}
