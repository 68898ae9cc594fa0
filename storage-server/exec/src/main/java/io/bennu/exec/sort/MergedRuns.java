package io.bennu.exec.sort;

import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Vectors;
import io.bennu.exec.run.BatchStream;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Merges sorted runs. Rows that compare equal go by their last column, which is not given out. */
final class MergedRuns extends BatchStream {
  private final class Head implements Comparable<Head> {
    private final Batch rows;
    private final Vector firstKey;
    private final long[] places;
    private int position;
    private long rank;

    Head(Batch rows) {
      this.rows = rows;
      this.firstKey = rows.column(order.firstKey().field());
      this.places = ((LongVector) rows.column(rows.width() - 1)).values();
      this.rank = order.rank(firstKey, 0);
    }

    boolean advance() {
      if (++position == rows.rowCount()) {
        return false;
      }
      rank = order.rank(firstKey, position);
      return true;
    }

    @Override
    public int compareTo(Head other) {
      if (rank != other.rank) {
        return Long.compare(rank, other.rank);
      }
      int byKeys = order.compare(rows, position, other.rows, other.position);
      return byKeys != 0 ? byKeys : Long.compare(places[position], other.places[other.position]);
    }
  }

  private final RowOrder order;
  private final int width;
  private final PriorityQueue<Head> heads = new PriorityQueue<>();
  private final BatchBuilder output;
  private long remaining;

  MergedRuns(List<DataType> types, RowOrder order, List<Batch> runs, long limit) {
    this.order = order;
    this.width = types.size();
    for (Batch run : runs) {
      heads.add(new Head(run));
      remaining += run.rowCount();
    }
    remaining = Math.min(remaining, limit);
    output = new BatchBuilder(types, (int) Math.min(remaining, Batch.MAX_ROWS));
  }

  @Override
  public @Nullable Batch next() {
    output.truncate(0);
    long bytes = 0;
    for (;
        remaining > 0 && output.rowCount() < Batch.MAX_ROWS && bytes < Batches.MAX_BYTES;
        remaining--) {
      Head head = heads.remove();
      for (int column = 0; column < width; column++) {
        output.column(column).append(head.rows.column(column), head.position);
      }
      output.endRow();
      bytes += Vectors.rowBytes(head.rows, head.position);
      if (head.advance()) {
        heads.add(head);
      }
    }
    return output.rowCount() == 0 ? null : output.batch();
  }
}
