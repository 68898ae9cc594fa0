package io.bennu.exec.window;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.OrderKey;
import io.bennu.api.plan.WindowCall;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.exec.aggregate.CountedRows;
import io.bennu.exec.aggregate.Frames;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Gather;
import io.bennu.exec.expr.Kernel;
import io.bennu.exec.run.Run;
import io.bennu.exec.spill.PagedRows;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** LAG, LEAD and the values of a frame: each takes its argument from one other row. */
final class OtherRowValue implements WindowColumn {
  private static final int NO_ROW = -1;

  /** The result is NULL, whatever the default. */
  private static final int NOTHING = -2;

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

    int[] picks;
    if (call.ignoreNulls()) {
      int[] counted = new int[size];
      int[] before = new int[size + 1];
      for (int row = 0; row < size; row++) {
        counted[before[row]] = row;
        before[row + 1] = before[row] + (values.isNull(row) ? 0 : 1);
      }
      picks = find(partitions, row -> before[row]);
      Arrays.setAll(picks, row -> picks[row] < 0 ? picks[row] : counted[picks[row]]);
    } else {
      picks = find(partitions, row -> row);
    }
    for (int row = 0; row < size; row++) {
      if (picks[row] < 0) {
        picks[row] = picks[row] == NOTHING || fallback == null ? nothing : size + row;
      }
    }
    return new Gather().pick(values, picks, size);
  }

  @Override
  public BySegment over(SpilledPartition.Segments partition) {
    Run run = partition.run();
    Kernel[] kernel = {value.bind(run)};
    CountedRows counted = new CountedRows(run, partition.rows(), List.of(call.type()), rows -> {
      Batch values = Batches.computed(rows, kernel);
      return call.ignoreNulls()
          ? Batches.withoutNulls(values, values.column(0), new int[rows.size()])
          : values;
    });
    PagedRows values = new PagedRows(counted.inputs(), run.memory().new Share(CountedRows.USER));
    return (segment, memory) -> {
      int[] found = find(segment, row -> counted.before(segment.first() + row));
      Vector defaults = fallback == null ? null : fallback.values(segment);
      VectorBuilder choices = VectorBuilder.of(call.type(), found.length);
      int[] picks = new int[found.length];
      for (int row = 0; row < found.length; row++) {
        if (found[row] == NO_ROW && defaults != null) {
          choices.append(defaults, row);
        } else if (found[row] < 0) {
          choices.appendNull();
        } else if (row == 0 || found[row] != found[row - 1]) {
          choices.append(values.vector(found[row], 0), values.position(found[row]));
        }
        picks[row] = choices.size() - 1;
        memory.accept(choices.byteSize());
      }
      return new Gather().pick(choices.vector(), picks, picks.length);
    };
  }

  /** For each row, the index among the counted rows of the one to take, or a negative number. */
  private int[] find(Partitions partitions, IntUnaryOperator before) {
    Frames among = frames == null ? null : frames.find(partitions).among(before);
    LongVector numbers = (LongVector) number.values(partitions);
    long[] values = numbers.values();
    int[] found = new int[partitions.size()];
    partitions.forEach((start, end, from, to) -> {
      int low = before.applyAsInt(start);
      int high = before.applyAsInt(end);
      for (int row = from; row < to; row++) {
        found[row] = numbers.isNull(row)
            ? NOTHING
            : among == null
                ? shifted(before, low, high, row, values[row])
                : nth(among, row, values[row]);
      }
    });
    return found;
  }

  /** The partition's counted rows are those from {@code low} up to {@code high}. */
  private int shifted(IntUnaryOperator before, int low, int high, int row, long distance) {
    long steps = Math.abs(Math.max(distance, -Long.MAX_VALUE));
    int earlier = before.applyAsInt(row);
    int upTo = before.applyAsInt(row + 1);
    if (distance == 0) {
      return upTo > earlier ? earlier : NOTHING;
    } else if ((distance > 0) == (call.kind() == WindowCall.Kind.LAG)) {
      return steps <= earlier - low ? (int) (earlier - steps) : NO_ROW;
    }
    return steps <= high - upTo ? (int) (upTo + steps - 1) : NO_ROW;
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
