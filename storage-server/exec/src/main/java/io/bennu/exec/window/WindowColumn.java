package io.bennu.exec.window;

import io.bennu.api.plan.OrderKey;
import io.bennu.api.plan.WindowCall;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Vector;
import java.util.List;
import java.util.function.LongConsumer;

/** One window call, compiled. Immutable. */
interface WindowColumn {
  /** The result in each row. It tells {@code memory} of bytes beyond a few numbers for a row. */
  Vector compute(Partitions partitions, LongConsumer memory);

  /** Prepares for a partition on disk, if the call {@link #canSpill}. */
  default BySegment over(SpilledPartition.Segments partition) {
    return this::compute;
  }

  /** Whether its memory does not have to grow with the partition. */
  default boolean canSpill() {
    return true;
  }

  /** The same as {@link #compute}, for each segment of one partition. */
  interface BySegment {
    Vector compute(SpilledPartition.Segment segment, LongConsumer memory);
  }

  /** The types are those of the rows that it is given. */
  static WindowColumn of(WindowCall call, List<OrderKey> order, List<DataType> types) {
    if (call instanceof WindowCall.Aggregate aggregate) {
      return new AggregateColumn(aggregate, order, types);
    }
    WindowCall.Function function = (WindowCall.Function) call;
    return switch (function.kind()) {
      case ROW_NUMBER, RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST, NTILE -> new Ranking(function);
      case LAG, LEAD, FIRST_VALUE, LAST_VALUE, NTH_VALUE -> new OtherRowValue(function, order);
    };
  }
}
