package io.bennu.exec.aggregate;

import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import io.bennu.exec.expr.Bindings;
import io.bennu.exec.run.Run;
import io.bennu.exec.spill.SpilledRows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A percentile of values that are stored as longs. While they fit in memory, it finds the two ranks
 * that a group's result depends on without sorting the others.
 */
final class Percentiles extends Accumulator implements Spillable {
  private static final int CHUNK_BYTES = 64;
  private static final int GROUP_COLUMN = 1;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Chunk(long[] values, int[] groups) {}

  private final Ordered function;
  private final DataType valueType;
  private final Plan.SortKey key;
  private final Bindings bindings;
  private final SpilledState spilled = new SpilledState(GROUP_COLUMN);
  private final List<Chunk> chunks = new ArrayList<>();
  private long rowCount;
  private @Nullable SpilledRows spilledResults;

  /** Once complete: the values by group, and where those of each group start. */
  private long[] byGroup = Buffers.NO_LONGS;

  private int[] starts = new int[1];

  Percentiles(Ordered function, DataType valueType, Bindings bindings) {
    this.function = function;
    this.valueType = valueType;
    this.key = function.keys(false).get(0);
    this.bindings = bindings;
  }

  @Override
  void grow(int groups) {
    starts = new int[groups + 1];
  }

  @Override
  void add(GroupedRows rows, Batch inputs) {
    int count = inputs.rowCount();
    int[] positions = Batches.positions(inputs);
    long[] given = ((LongVector) inputs.column(0)).valuesAt(positions, count);
    long[] values = new long[count];
    int[] groups = new int[count];
    for (int row = 0; row < count; row++) {
      values[row] = given[positions[row]];
      groups[row] = rows.groupAt(positions[row]);
    }
    chunks.add(new Chunk(values, groups));
    rowCount += count;
  }

  @Override
  void absorb(Accumulator other, int[] groupHere) {
    for (Chunk chunk : ((Percentiles) other).chunks) {
      int[] groups = chunk.groups;
      for (int row = 0; row < groups.length; row++) {
        groups[row] = groupHere[groups[row]];
      }
      chunks.add(chunk);
      rowCount += groups.length;
    }
  }

  @Override
  public SpilledState spilled() {
    return spilled;
  }

  /** With room to arrange the values by group. */
  @Override
  public long spillableBytes() {
    return chunkedBytes() + Long.BYTES * rowCount;
  }

  @Override
  public long chunkedBytes() {
    return (Long.BYTES + Integer.BYTES) * rowCount + (long) CHUNK_BYTES * chunks.size();
  }

  @Override
  public void spill(Run run) {
    for (Chunk chunk : chunks) {
      long[] groups = Arrays.stream(chunk.groups).asLongStream().toArray();
      Vector[] columns = {new LongVector(chunk.values, null), new LongVector(groups, null)};
      spilled.add(run, new Batch(columns, groups.length));
    }
    chunks.clear();
    rowCount = 0;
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
          List.of(valueType, DataType.INTEGER),
          List.of(new Plan.SortKey(GROUP_COLUMN, false, true), key),
          rows -> spilledResults = new SpilledRanks(function, run, valueType)
              .of(rows, GROUP_COLUMN, starts.length - 1, false));
      return;
    }
    arrangeByGroup();
    for (int group = 0; group + 1 < starts.length; group++) {
      int from = starts[group];
      int to = starts[group + 1];
      if (to - from > 1) {
        int first = position(group, function.firstRankRead(to - from, bindings));
        select(byGroup, from, to - 1, first);
        if (key.descending() && first > from) {
          select(byGroup, from, first - 1, first - 1);
        } else if (!key.descending() && first + 1 < to) {
          select(byGroup, first + 1, to - 1, first + 1);
        }
      }
    }
  }

  private void arrangeByGroup() {
    int[] ends = starts;
    for (Chunk chunk : chunks) {
      for (int group : chunk.groups) {
        ends[group]++;
      }
    }
    for (int group = 1; group < ends.length; group++) {
      ends[group] += ends[group - 1];
    }
    long[] arranged = new long[Math.toIntExact(rowCount)];
    // Filling each group from its end leaves that at its start.
    for (Chunk chunk : chunks) {
      for (int row = 0; row < chunk.groups.length; row++) {
        arranged[--ends[chunk.groups[row]]] = chunk.values[row];
      }
    }
    byGroup = arranged;
    chunks.clear();
    rowCount = 0;
  }

  /** Where a rank would be if the group's values ascended. */
  private int position(int group, int rank) {
    return key.descending() ? starts[group + 1] - 1 - rank : starts[group] + rank;
  }

  /** Gives one place its sorted value, with none greater before it and none less after it. */
  private static void select(long[] values, int first, int last, int place) {
    int low = first;
    int high = last;
    while (low < high) {
      long pivot = values[ThreadLocalRandom.current().nextInt(low, high + 1)];
      int rest = pivot == Long.MIN_VALUE ? low : moveToFront(values, low, high, pivot - 1);
      if (place < rest) {
        high = rest - 1;
      } else if (rest > low) {
        low = rest;
      } else {
        // The pivot is the least value, so those that move now are all equal.
        low = moveToFront(values, low, high, pivot);
        high = place < low ? place : high;
      }
    }
  }

  /** Moves the values up to a bound before the others, and returns where those start. */
  private static int moveToFront(long[] values, int first, int last, long bound) {
    int rest = first;
    // Swapping every value costs less than a branch that is mispredicted half of the time.
    for (int at = first; at <= last; at++) {
      long value = values[at];
      values[at] = values[rest];
      values[rest] = value;
      long difference = bound - value;
      long above = difference ^ ((bound ^ value) & (difference ^ bound));
      rest += (int) (~above >>> 63);
    }
    return rest;
  }

  @Override
  Vector results(int from, int to) {
    if (spilledResults != null) {
      return spilledResults.range(from, to).column(0);
    }
    Vector values = new LongVector(byGroup, null);
    VectorBuilder results = VectorBuilder.of(function.type(), to - from);
    for (int group = from; group < to; group++) {
      function.append(values, ranked(group), bindings, results);
    }
    return results.vector();
  }

  private Ordered.Ranked ranked(int group) {
    return Ordered.Ranked.of(starts[group + 1] - starts[group], rank -> position(group, rank));
  }

  @Override
  long byteSize() {
    return spillableBytes()
        + (long) Long.BYTES * byGroup.length
        + (long) Integer.BYTES * starts.length;
  }
}
