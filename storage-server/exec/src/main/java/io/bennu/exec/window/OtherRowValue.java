package io.bennu.exec.window;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.OrderKey;
import io.bennu.api.plan.WindowCall;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.exec.aggregate.Frames;
import io.bennu.exec.batch.Gather;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** LAG, LEAD and the values of a frame: each takes its argument from one other row. */
final class OtherRowValue implements WindowColumn {
  private static final int NO_ROW = -1;

  private final WindowCall.Function call;
  private final Argument value;

  /** The distance or position. */
  private final Argument number;

  private final @Nullable Argument fallback;
  private final @Nullable FrameFinder frames;

  OtherRowValue(WindowCall.Function call, List<OrderKey> order) {
    List<Expr> arguments = call.arguments();
    Expr one = new Expr.Literal(1L, DataType.BIGINT);
    this.call = call;
    this.value = new Argument(arguments.get(0), call.type());
    this.number = new Argument(arguments.size() > 1 ? arguments.get(1) : one, DataType.BIGINT);
    this.fallback = arguments.size() > 2 ? new Argument(arguments.get(2), call.type()) : null;
    this.frames = call.kind() == WindowCall.Kind.LAG || call.kind() == WindowCall.Kind.LEAD
        ? null
        : new FrameFinder(call.frame(), order);
  }

  @Override
  public Vector compute(Partitions partitions, LongConsumer memory) {
    int size = partitions.size();
    // The values, then the defaults if there are any, then one NULL.
    VectorBuilder choices = VectorBuilder.of(call.type(), (fallback == null ? 1 : 2) * size + 1);
    value.appendTo(choices, partitions);
    if (fallback != null) {
      fallback.appendTo(choices, partitions);
    }
    int nothing = choices.size();
    choices.appendNull();
    memory.accept(choices.byteSize());
    Vector values = choices.vector();

    int[] counted = new int[size];
    int[] before = new int[size + 1];
    for (int row = 0; row < size; row++) {
      counted[before[row]] = row;
      before[row + 1] = before[row] + (call.ignoreNulls() && values.isNull(row) ? 0 : 1);
    }
    Frames among = frames == null ? null : frames.find(partitions).among(before);
    LongVector numbers = (LongVector) number.values(partitions);
    int[] picks = new int[size];
    partitions.forEach((start, end) -> {
      for (int row = start; row < end; row++) {
        long n = numbers.values()[row];
        if (numbers.isNull(row)) {
          picks[row] = nothing;
        } else if (among == null && n == 0) {
          picks[row] = row;
        } else {
          int found = among == null ? shifted(before, start, end, row, n) : nth(among, row, n);
          picks[row] = found != NO_ROW ? counted[found] : fallback == null ? nothing : size + row;
        }
      }
    });
    return new Gather().pick(values, picks, size);
  }

  /** The index among the counted rows. */
  private int shifted(int[] before, int start, int end, int row, long distance) {
    long steps = Math.abs(Math.max(distance, -Long.MAX_VALUE));
    if ((distance > 0) == (call.kind() == WindowCall.Kind.LAG)) {
      return steps <= before[row] - before[start] ? (int) (before[row] - steps) : NO_ROW;
    }
    return steps <= before[end] - before[row + 1] ? (int) (before[row + 1] + steps - 1) : NO_ROW;
  }

  private int nth(Frames among, int row, long position) {
    if (position <= 0) {
      throw SqlError.BAD_ARGUMENT.with(
          "The position of NTH_VALUE is " + position + ". It must be 1 or more.");
    }
    boolean last = call.kind() == WindowCall.Kind.LAST_VALUE;
    long skip = position - 1;
    for (int i = 0; i < among.spans(); i++) {
      int span = last ? among.spans() - 1 - i : i;
      int length = among.end(span, row) - among.start(span, row);
      if (skip < length) {
        return last ? among.end(span, row) - 1 : (int) (among.start(span, row) + skip);
      }
      skip -= length;
    }
    return NO_ROW;
  }
}
