package io.bennu.exec.aggregate;

import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import io.bennu.exec.batch.Vectors;
import io.bennu.exec.expr.Bindings;
import io.bennu.exec.run.Run;
import io.bennu.exec.sort.RowOrder;
import io.bennu.exec.sort.SortNode;
import io.bennu.exec.spill.SpilledRows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds the rows of an {@link Ordered} aggregate, and sorts them at the end. Where only the first
 * few of each group matter, it drops the others as it goes.
 */
final class Collected extends Accumulator implements Spillable {
  /** What sorting a row takes, beside the row. */
  private static final int SORT_BYTES = 24;

  private final Ordered function;
  private final boolean distinct;
  private final Bindings bindings;
  private final int ranksNeeded;

  /** Of the inputs, then the group, then the row's place in the input. */
  private final List<DataType> types;

  private final int groupColumn;
  private final List<Plan.SortKey> keys;
  private final RowOrder order;

  /** The order within a group, over the inputs alone; null if it is only that of the input. */
  private final @Nullable RowOrder inputOrder;

  private final SpilledState spilled;
  private @Nullable SpilledRows spilledResults;
  private long bytesToAppend;
  private BatchBuilder held;
  private int pruneAt = 4 * Batch.MAX_ROWS;
  private long rowsSeen;

  /** By group: its best position in the batch at hand plus one, and at the end, its first rank. */
  private int[] marks = Buffers.NO_INTS;

  /** If only the first rank matters: by group, its best held row plus one. */
  private int[] bestHeld = Buffers.NO_INTS;

  private int[] selection = Buffers.NO_INTS;
  private int[] sorted = Buffers.NO_INTS;

  Collected(Ordered function, List<DataType> inputTypes, boolean distinct, Bindings bindings) {
    this.function = function;
    this.distinct = distinct;
    this.bindings = bindings;
    this.ranksNeeded = function.ranksNeeded(bindings);
    this.types = Stream.concat(inputTypes.stream(), Stream.of(DataType.INTEGER, DataType.BIGINT))
        .toList();
    this.groupColumn = inputTypes.size();
    this.held = new BatchBuilder(types, 0);
    this.spilled = new SpilledState(groupColumn);
    this.keys = new ArrayList<>(function.keys(distinct));
    this.inputOrder = keys.isEmpty() ? null : new RowOrder(keys);
    keys.add(0, new Plan.SortKey(groupColumn, false, true));
    keys.add(new Plan.SortKey(groupColumn + 1, function.fromLast(), true));
    this.order = new RowOrder(keys);
  }

  @Override
  void grow(int groups) {
    marks = new int[groups + 1];
    bestHeld = Arrays.copyOf(bestHeld, groups);
  }

  @Override
  void add(GroupedRows rows, Batch inputs) {
    Batch kept = ranksNeeded == 1 ? bestOfEachGroup(rows, inputs) : inputs;
    int count = kept.rowCount();
    for (int column = 0; column < groupColumn; column++) {
      held.column(column).append(kept.column(column), kept.selection(), count);
    }
    for (int row = 0; row < count; row++) {
      endRow(rows.groupAt(kept.position(row)), SortNode.place(rows.piece(), rowsSeen++));
    }
    if (held.rowCount() >= pruneAt && (distinct || ranksNeeded < held.rowCount())) {
      Batch all = held.batch();
      int[] wanted = wanted(all);
      held = new BatchBuilder(types, wanted.length);
      held.append(all.select(wanted, wanted.length));
      long[] groups = ((LongVector) all.column(groupColumn)).values();
      for (int row = 0; row < wanted.length; row++) {
        bestHeld[(int) groups[wanted[row]]] = row + 1;
      }
      pruneAt = Math.max(pruneAt, 3 * wanted.length);
    }
  }

  private void endRow(int group, long place) {
    ((LongVectorBuilder) held.column(groupColumn)).append(group);
    ((LongVectorBuilder) held.column(groupColumn + 1)).append(place);
    held.endRow();
    bestHeld[group] = held.rowCount();
  }

  private Batch bestOfEachGroup(GroupedRows rows, Batch inputs) {
    selection = Buffers.fit(selection, inputs.rowCount());
    int groups = 0;
    Batch earlier = held.batch();
    long[] places = ((LongVector) earlier.column(groupColumn + 1)).values();
    for (int row = 0; row < inputs.rowCount(); row++) {
      int position = inputs.position(row);
      int group = rows.groupAt(position);
      int best = marks[group] - 1;
      int kept = bestHeld[group] - 1;
      if (best >= 0
          ? beats(inputs, position, inputs, best, true)
          : kept < 0
              || beats(
                  inputs, position, earlier, kept, SortNode.piece(places[kept]) <= rows.piece())) {
        if (best < 0) {
          selection[groups++] = group;
        }
        marks[group] = position + 1;
      }
    }
    for (int i = 0; i < groups; i++) {
      int group = selection[i];
      selection[i] = marks[group] - 1;
      marks[group] = 0;
    }
    return inputs.select(selection, groups);
  }

  /** A tie goes by which row came later in the input. */
  private boolean beats(Batch rows, int position, Batch other, int otherPosition, boolean later) {
    int side = inputOrder == null ? 0 : inputOrder.compare(rows, position, other, otherPosition);
    return side < 0 || (side == 0 && later == function.fromLast());
  }

  /** The rows that the results depend on, by group and rank. */
  private int[] wanted(Batch all) {
    int[] rows = order.sort(all);
    long[] groups = ((LongVector) all.column(groupColumn)).values();
    Vector values = all.column(0);
    int count = 0;
    int rank = 0;
    for (int row : rows) {
      rank = count > 0 && groups[rows[count - 1]] == groups[row] ? rank : 0;
      boolean repeat = distinct && rank > 0 && Vectors.same(values, rows[count - 1], values, row);
      if (rank < ranksNeeded && !repeat) {
        rows[count++] = row;
        rank++;
      }
    }
    return count == rows.length ? rows : Arrays.copyOf(rows, count);
  }

  @Override
  void absorb(Accumulator other, int[] groupHere) {
    Batch rows = ((Collected) other).held.batch();
    for (int column = 0; column < groupColumn; column++) {
      held.column(column).append(rows.column(column), null, rows.size());
    }
    long[] groups = ((LongVector) rows.column(groupColumn)).values();
    long[] places = ((LongVector) rows.column(groupColumn + 1)).values();
    for (int row = 0; row < rows.size(); row++) {
      endRow(groupHere[(int) groups[row]], places[row]);
    }
  }

  @Override
  public SpilledState spilled() {
    return spilled;
  }

  @Override
  public long spillableBytes() {
    return held.rowCount() == 0 ? 0 : held.byteSize() + (long) SORT_BYTES * held.rowCount();
  }

  @Override
  public void spill(Run run) {
    if (held.rowCount() > 0) {
      spilled.add(run, held.batch());
      held = new BatchBuilder(types, 0);
      Arrays.fill(bestHeld, 0);
    }
  }

  @Override
  public int resultsEnd(int from, int to) {
    return SpilledRanks.end(spilledResults, from, to);
  }

  @Override
  void complete() {
    Run run = spilled.run();
    if (run != null) {
      spilled.readSorted(
          types,
          keys,
          rows -> spilledResults = new SpilledRanks(function, run, types.get(0))
              .of(rows, groupColumn, bestHeld.length, distinct));
      return;
    }
    Batch all = held.batch();
    sorted = wanted(all);
    long[] groups = ((LongVector) all.column(groupColumn)).values();
    for (int row : sorted) {
      marks[(int) groups[row] + 1]++;
    }
    int largest = 0;
    for (int group = 1; group < marks.length; group++) {
      largest = Math.max(largest, marks[group]);
      marks[group] += marks[group - 1];
    }
    long valueBytes = Batches.withColumns(all, 1, all::column).byteSize();
    bytesToAppend = function.bytesToAppend(largest, valueBytes * largest / Math.max(1, all.size()));
  }

  @Override
  Vector results(int from, int to) {
    if (spilledResults != null) {
      return spilledResults.range(from, to).column(0);
    }
    Vector values = held.column(0).vector();
    VectorBuilder results = VectorBuilder.of(function.type(), to - from);
    for (int group = from; group < to; group++) {
      int first = marks[group];
      Ordered.Ranked ranked =
          Ordered.Ranked.of(marks[group + 1] - first, rank -> sorted[first + rank]);
      function.append(values, ranked, bindings, results);
    }
    return results.vector();
  }

  @Override
  long byteSize() {
    return held.byteSize()
        + bytesToAppend
        + (long) SORT_BYTES * held.rowCount()
        + 2L * Integer.BYTES * marks.length;
  }
}
