package io.bennu.exec;

import io.bennu.api.plan.Frame;
import io.bennu.api.plan.OrderKey;
import io.bennu.api.plan.Window;
import io.bennu.api.plan.WindowCall;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Computes a window's calls by testing each row of the partition against the frame. */
final class NaiveWindows {
  private final NaiveExprs exprs;
  private final NaiveAggregates aggregates;
  private final Window window;
  private final List<List<Object>> rows;

  /** By row, the number of its group of peers. */
  private final int[] groups;

  private NaiveWindows(NaiveExprs exprs, Window window, List<List<Object>> partition) {
    this.exprs = exprs;
    this.aggregates = new NaiveAggregates(exprs);
    this.window = window;
    Comparator<List<Object>> order = aggregates.order(window.order());
    this.rows = partition.stream().sorted(order).toList();
    this.groups = new int[rows.size()];
    for (int i = 1; i < groups.length; i++) {
      groups[i] = groups[i - 1] + (order.compare(rows.get(i - 1), rows.get(i)) == 0 ? 0 : 1);
    }
  }

  static Stream<List<Object>> of(NaiveExprs exprs, Window window, List<List<Object>> partition) {
    // An argument that fails in any row may fail the query, whether or not a frame needs it.
    for (WindowCall call : window.calls()) {
      partition.forEach(row -> call.expressions().forEach(value -> exprs.evaluate(value, row)));
    }
    NaiveWindows naive = new NaiveWindows(exprs, window, partition);
    return IntStream.range(0, partition.size())
        .mapToObj(row -> Stream.concat(
                naive.rows.get(row).stream(),
                window.calls().stream().map(call -> naive.at(call, row)))
            .toList());
  }

  private Object at(WindowCall given, int row) {
    if (given instanceof WindowCall.Aggregate aggregate) {
      return aggregates.of(
          aggregate.call(), frame(given.frame(), row).mapToObj(rows::get).toList());
    }
    WindowCall.Function call = (WindowCall.Function) given;
    int size = rows.size();
    long before = IntStream.of(groups).filter(group -> group < groups[row]).count();
    long number = switch (call.kind()) {
      case NTILE -> (Long) argument(call, 0, row);
      default -> call.arguments().size() > 1 ? (Long) argument(call, 1, row) : 1;
    };
    return switch (call.kind()) {
      case ROW_NUMBER -> (Object) (row + 1L);
      case RANK -> (Object) (before + 1);
      case DENSE_RANK -> (Object) (groups[row] + 1L);
      case PERCENT_RANK -> (Object) (size == 1 ? 0.0 : before / (size - 1.0));
      case CUME_DIST ->
        (Object)
            ((double) IntStream.of(groups).filter(group -> group <= groups[row]).count() / size);
      case NTILE ->
        (Object) LongStream.range(0, size).map(i -> i % number + 1).sorted().toArray()[row];
      case LAG -> shifted(call, row, -number);
      case LEAD -> shifted(call, row, number);
      default -> {
        List<Object> values = values(call, frame(call.frame(), row));
        long index = call.kind() == WindowCall.Kind.LAST_VALUE ? values.size() - 1 : number - 1;
        yield index >= 0 && index < values.size() ? values.get((int) index) : null;
      }
    };
  }

  private Object argument(WindowCall.Function call, int index, int row) {
    return exprs.evaluate(call.arguments().get(index), rows.get(row));
  }

  private List<Object> values(WindowCall.Function call, IntStream from) {
    return from.mapToObj(row -> argument(call, 0, row))
        .filter(value -> value != null || !call.ignoreNulls())
        .toList();
  }

  private Object shifted(WindowCall.Function call, int row, long distance) {
    if (distance == 0) {
      return argument(call, 0, row);
    }
    int step = Long.signum(distance);
    List<Object> values =
        values(call, IntStream.iterate(row + step, i -> i >= 0 && i < rows.size(), i -> i + step));
    if (Math.abs(distance) <= values.size()) {
      return values.get((int) Math.abs(distance) - 1);
    }
    return call.arguments().size() > 2 ? argument(call, 2, row) : null;
  }

  private IntStream frame(Frame frame, int row) {
    return IntStream.range(0, rows.size())
        .filter(other -> beyond(frame.unit(), frame.start(), row, other) >= 0
            && beyond(frame.unit(), frame.end(), row, other) <= 0)
        .filter(other -> switch (frame.exclusion()) {
          case NO_OTHERS -> true;
          case CURRENT_ROW -> other != row;
          case GROUP -> groups[other] != groups[row];
          case TIES -> groups[other] != groups[row] || other == row;
        });
  }

  /** Positive if the other row lies after a row's bound, and 0 if on it. */
  private long beyond(Frame.Unit unit, Frame.Bound bound, int row, int other) {
    int sign = bound.side() == Frame.Side.PRECEDING ? -1 : 1;
    long apart = unit == Frame.Unit.ROWS ? other - row : groups[other] - groups[row];
    if (bound.offset() == null) {
      return bound.side() == Frame.Side.CURRENT_ROW ? apart : -sign;
    }
    Object offset = exprs.evaluate(bound.offset(), rows.get(row));
    if (unit != Frame.Unit.RANGE) {
      return apart - sign * (Long) offset;
    }
    OrderKey key = window.order().get(0);
    Object value = exprs.evaluate(key.value(), rows.get(other));
    return value == null || offset == null
        ? apart
        : NaiveExprs.compare(value, key.value().type(), offset, bound.offset().type())
            * (key.descending() ? -1L : 1L);
  }
}
