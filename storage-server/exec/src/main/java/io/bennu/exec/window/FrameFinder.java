package io.bennu.exec.window;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Bisection;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Frame;
import io.bennu.api.plan.OrderKey;
import io.bennu.api.type.DataType;
import io.bennu.api.type.ValueOrder;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.aggregate.Frames;
import io.bennu.exec.batch.Vectors;
import io.bennu.exec.expr.Comparisons;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Finds each row's frame. Immutable. */
final class FrameFinder {
  private final Frame frame;
  private final List<OrderKey> order;
  private final Edge start;
  private final Edge end;

  FrameFinder(Frame frame, List<OrderKey> order) {
    this.frame = frame;
    this.order = order;
    this.start = new Edge(frame.start(), 0);
    this.end = new Edge(frame.end(), 1);
  }

  Frames find(Partitions partitions) {
    int size = partitions.size();
    int[] starts = start.find(partitions);
    int[] ends = end.find(partitions);
    for (int row = 0; row < size; row++) {
      ends[row] = Math.max(starts[row], ends[row]);
    }
    if (frame.exclusion() == Frame.Exclusion.NO_OTHERS) {
      return new Frames(new int[][] {starts, ends});
    }
    int[][] bounds = {starts, new int[size], new int[size], new int[size], new int[size], ends};
    boolean peers = frame.exclusion() != Frame.Exclusion.CURRENT_ROW;
    int kept = frame.exclusion() == Frame.Exclusion.TIES ? 1 : 0;
    for (int row = 0; row < size; row++) {
      bounds[1][row] = clamp(peers ? partitions.firstPeer(row) : row, starts[row], ends[row]);
      bounds[2][row] = clamp(row, starts[row], ends[row]);
      bounds[3][row] = clamp(row + kept, starts[row], ends[row]);
      bounds[4][row] = clamp(peers ? partitions.afterPeers(row) : row + 1, starts[row], ends[row]);
    }
    return new Frames(bounds);
  }

  private static int clamp(long value, int min, int max) {
    return (int) Math.max(min, Math.min(max, value));
  }

  private static boolean hasKey(Partitions partitions, int row) {
    return !partitions.orderKeys(row).isNull(partitions.orderKeyPosition(row));
  }

  private static BennuException badOffset() {
    return SqlError.BAD_ARGUMENT.with(
        "The distance before PRECEDING or FOLLOWING is negative or NULL. It must be 0 or more.");
  }

  /** The start of the frames, or the row after their end. */
  private final class Edge {
    private final Frame.Side side;
    private final @Nullable Argument offset;
    private final DataType offsetType;

    /** 0 for the start, and 1 for the end. */
    private final int after;

    Edge(Frame.Bound bound, int after) {
      Expr given = bound.offset();
      this.side = bound.side();
      this.offsetType =
          given != null && frame.unit() == Frame.Unit.RANGE ? given.type() : DataType.BIGINT;
      this.offset = given == null ? null : new Argument(given, offsetType);
      this.after = after;
    }

    int[] find(Partitions partitions) {
      int[] edges = new int[partitions.size()];
      Vector offsets = offset == null ? null : offset.values(partitions);
      partitions.forEach((start, end, from, to) -> {
        if (offsets == null && side != Frame.Side.CURRENT_ROW) {
          Arrays.fill(edges, from, to, side == Frame.Side.PRECEDING ? start : end);
        } else if (offsets != null && frame.unit() == Frame.Unit.RANGE) {
          int low = hasKey(partitions, start) ? start : partitions.afterPeers(start);
          int high = hasKey(partitions, end - 1) ? end : partitions.firstPeer(end - 1);
          byValue(partitions, offsets, low, high, from, to, edges);
        } else {
          byCount(partitions, (LongVector) offsets, start, end, from, to, edges);
        }
      });
      return edges;
    }

    private void byCount(
        Partitions partitions,
        @Nullable LongVector offsets,
        int start,
        int end,
        int from,
        int to,
        int[] edges) {
      int firstGroup = partitions.group(start);
      int endGroup = partitions.group(end - 1) + 1;
      for (int row = from; row < to; row++) {
        long distance = offsets == null ? 0 : Math.min(offsets.values()[row], Integer.MAX_VALUE);
        if (distance < 0 || (offsets != null && offsets.isNull(row))) {
          throw badOffset();
        }
        long shift = (side == Frame.Side.PRECEDING ? -distance : distance) + after;
        edges[row] = frame.unit() == Frame.Unit.ROWS
            ? clamp(row + shift, start, end)
            : partitions.groupStart(clamp(partitions.group(row) + shift, firstGroup, endGroup));
      }
    }

    /** The rows from {@code low} up to {@code high} are those whose key is not NULL. */
    private void byValue(
        Partitions partitions, Vector limits, int low, int high, int from, int to, int[] edges) {
      IntBinaryOperator order = comparator(partitions, limits);
      int edge = low;
      for (int row = from; row < to; row++) {
        if (row < low || row >= high) {
          edges[row] = after == 0 ? partitions.firstPeer(row) : partitions.afterPeers(row);
          continue;
        } else if (limits.isNull(row)
            || order.applyAsInt(row, row) * (side == Frame.Side.PRECEDING ? 1 : -1) < 0) {
          throw badOffset();
        } else if (row == Math.max(from, low)) {
          int first = row;
          edge = Bisection.first(low, high, key -> order.applyAsInt(key, first) >= after);
        }
        // Limits nearly always ascend with the keys, but adding months can take one back.
        while (edge > low && order.applyAsInt(edge - 1, row) >= after) {
          edge--;
        }
        while (edge < high && order.applyAsInt(edge, row) < after) {
          edge++;
        }
        edges[row] = edge;
      }
    }

    /** The sign of the order between one row's key and another's limit. */
    private IntBinaryOperator comparator(Partitions rows, Vector limits) {
      DataType keyType = order.get(0).value().type();
      int sign = order.get(0).descending() ? -1 : 1;
      if (Comparisons.sameStoredForm(keyType, offsetType)) {
        return (key, limit) -> sign
            * Integer.signum(
                Vectors.compare(rows.orderKeys(key), rows.orderKeyPosition(key), limits, limit));
      }
      return (key, limit) -> sign
          * Integer.signum(ValueOrder.compare(
              requireNonNull(rows.orderKeys(key).box(keyType, rows.orderKeyPosition(key))),
              keyType,
              requireNonNull(limits.box(offsetType, limit)),
              offsetType));
    }
  }
}
