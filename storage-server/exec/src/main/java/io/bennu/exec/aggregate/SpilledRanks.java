package io.bennu.exec.aggregate;

import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Gather;
import io.bennu.exec.batch.Vectors;
import io.bennu.exec.run.BatchStream;
import io.bennu.exec.run.RowBuffer;
import io.bennu.exec.run.Run;
import io.bennu.exec.spill.MemoryAccount;
import io.bennu.exec.spill.SpilledRows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Works out an {@link Ordered} aggregate one group at a time, from rows that come sorted. */
final class SpilledRanks {
  private final Ordered function;
  private final Run run;
  private final MemoryAccount.Share memory;
  private final RowBuffer values;
  private final RowBuffer results;
  private long valueBytes;

  SpilledRanks(Ordered function, Run run, DataType valueType) {
    this.function = function;
    this.run = run;
    this.memory = run.memory().new Share(Grouping.USER);
    this.values = new RowBuffer(run.memory(), Grouping.USER, List.of(valueType));
    this.results = RowBuffer.onDisk(run.memory(), Grouping.USER, List.of(function.type()));
  }

  /**
   * One row for each group.
   *
   * @param sorted by group and rank, with the value as its first column
   */
  SpilledRows of(BatchStream sorted, int groupColumn, int groupCount, boolean distinct) {
    int ranksNeeded = function.ranksNeeded(run.bindings());
    int[] kept = new int[Batch.MAX_ROWS];
    Vector previous = null;
    int previousPosition = 0;
    for (Batch rows = sorted.next(); rows != null; rows = sorted.next()) {
      long[] groups = ((LongVector) rows.column(groupColumn)).values();
      Batch some = Batches.withColumns(rows, 1, rows::column);
      int count = 0;
      for (int row = 0; row < rows.rowCount(); row++) {
        int position = rows.position(row);
        if (groups[position] > results.rowCount()) {
          valueBytes += values.add(some.select(kept, count));
          count = 0;
          previous = null;
          endGroupsBefore(groups[position]);
        }
        boolean repeat = distinct
            && previous != null
            && Vectors.same(previous, previousPosition, some.column(0), position);
        if (!repeat && values.rowCount() + count < ranksNeeded) {
          kept[count++] = position;
        }
        previous = some.column(0);
        previousPosition = position;
      }
      valueBytes += values.add(some.select(kept, count));
      previous = Gather.copy(some.select(new int[] {previousPosition}, 1)).column(0);
      previousPosition = 0;
    }
    endGroupsBefore(groupCount);
    values.release();
    memory.resize(0);
    return results.spill();
  }

  /** The {@link Spillable#resultsEnd} of its results, which are null if nothing spilled. */
  static int end(@Nullable SpilledRows results, int from, int to) {
    return results == null ? to : (int) Math.min(to, results.firstRow(results.chunkOf(from) + 1));
  }

  private void endGroupsBefore(long group) {
    while (results.rowCount() < group) {
      VectorBuilder result = VectorBuilder.of(function.type(), 1);
      appendResult(result);
      results.add(new Batch(new Vector[] {result.vector()}, 1));
      values.clear();
      valueBytes = 0;
    }
  }

  private void appendResult(VectorBuilder result) {
    int size = Math.toIntExact(values.rowCount());
    memory.resize(function.bytesToAppend(size, valueBytes));
    Batch held = values.inMemory();
    int first = held == null ? function.firstRankRead(size, run.bindings()) : 0;
    Batch read = held == null
        ? values.spill().range(first, function.readsEveryRank() ? size : Math.min(size, first + 2))
        : held;
    function.append(
        read.column(0), Ordered.Ranked.of(size, rank -> rank - first), run.bindings(), result);
  }
}
