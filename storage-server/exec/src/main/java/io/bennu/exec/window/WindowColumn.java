package io.bennu.exec.window;

import io.bennu.api.plan.OrderKey;
import io.bennu.api.plan.WindowCall;
import io.bennu.api.vector.Vector;
import io.bennu.exec.aggregate.FrameAggregate;
import java.util.List;
import java.util.function.LongConsumer;

/** One window call, compiled. Immutable. */
interface WindowColumn {
  /** The result in each row. It tells {@code memory} of bytes beyond a few numbers for a row. */
  Vector compute(Partitions partitions, LongConsumer memory);

  static WindowColumn of(WindowCall call, List<OrderKey> order) {
    if (call instanceof WindowCall.Aggregate aggregate) {
      FrameFinder frames = new FrameFinder(call.frame(), order);
      FrameAggregate function = new FrameAggregate(aggregate.call());
      return (partitions, memory) ->
          function.evaluate(partitions.run(), partitions.rows(), frames.find(partitions), memory);
    }
    WindowCall.Function function = (WindowCall.Function) call;
    return switch (function.kind()) {
      case ROW_NUMBER, RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST, NTILE -> new Ranking(function);
      case LAG, LEAD, FIRST_VALUE, LAST_VALUE, NTH_VALUE -> new OtherRowValue(function, order);
    };
  }
}
