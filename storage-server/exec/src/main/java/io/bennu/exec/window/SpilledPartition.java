package io.bennu.exec.window;

import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.aggregate.CountedRows;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Gather;
import io.bennu.exec.run.RowBuffer;
import io.bennu.exec.run.Run;
import io.bennu.exec.spill.PagedRows;
import io.bennu.exec.spill.SpilledRows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One partition that is larger than memory. It is written whole, and then read in segments. */
final class SpilledPartition {
  private static final int SEGMENT_ROWS = 8 * Batch.MAX_ROWS;

  private final Run run;
  private final int orderColumn;
  private final RowBuffer added;

  /** For each row, its group of peers and its first order key, if there is one. */
  private final RowBuffer peers;

  /** The first row of each group of peers, and last the number of rows. */
  private final RowBuffer groupStarts;

  private @Nullable Batch lastRow;

  /** The files are the run's. The order's keys are the columns from the given one on. */
  SpilledPartition(Run run, List<DataType> types, int orderColumn) {
    this.run = run;
    this.orderColumn = orderColumn;
    List<DataType> peerTypes = orderColumn < types.size()
        ? List.of(DataType.BIGINT, types.get(orderColumn))
        : List.of(DataType.BIGINT);
    this.added = RowBuffer.onDisk(run.memory(), CountedRows.USER, types);
    this.peers = RowBuffer.onDisk(run.memory(), CountedRows.USER, peerTypes);
    this.groupStarts = RowBuffer.onDisk(run.memory(), CountedRows.USER, List.of(DataType.BIGINT));
  }

  /** Adds at least one row. */
  void add(Batch rows) {
    int count = rows.rowCount();
    if (added.rowCount() + count >= Integer.MAX_VALUE) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "A window has a partition of more than 2 billion rows. Partition it further.");
    }
    boolean[] changed = new boolean[count];
    changed[0] = lastRow == null || !Changes.same(lastRow, 0, rows, 0, orderColumn, rows.width());
    Changes.flag(rows, orderColumn, rows.width(), changed);
    long[] groups = new long[rows.size()];
    long[] starts = new long[count];
    int started = 0;
    for (int row = 0; row < count; row++) {
      if (changed[row]) {
        starts[started++] = added.rowCount() + row;
      }
      groups[rows.position(row)] = groupStarts.rowCount() + started - 1;
    }
    groupStarts.add(numbers(starts, started));
    peers.add(Batches.withColumns(
        rows,
        orderColumn < rows.width() ? 2 : 1,
        column -> column == 0 ? new LongVector(groups, null) : rows.column(orderColumn)));
    added.add(rows);
    lastRow = Gather.copy(rows.select(new int[] {rows.position(count - 1)}, 1));
  }

  private static Batch numbers(long[] values, int count) {
    return new Batch(new Vector[] {new LongVector(values, null)}, count);
  }

  /** Ends the input. */
  Segments finish() {
    groupStarts.add(numbers(new long[] {added.rowCount()}, 1));
    return new Segments(added.spill(), paged(peers), paged(groupStarts));
  }

  private PagedRows paged(RowBuffer rows) {
    return new PagedRows(rows.spill(), run.memory().new Share(CountedRows.USER));
  }

  /** The finished partition, and how far it has been read. */
  final class Segments {
    private final SpilledRows all;
    private final PagedRows peerPages;
    private final PagedRows startPages;
    private int next;

    private Segments(SpilledRows all, PagedRows peerPages, PagedRows startPages) {
      this.all = all;
      this.peerPages = peerPages;
      this.startPages = startPages;
    }

    Run run() {
      return run;
    }

    SpilledRows rows() {
      return all;
    }

    /** Null after the last. */
    @Nullable
    Segment next() {
      if (next == all.rowCount()) {
        return null;
      }
      long bytes = run.memory().workspace().bufferBytes(Batches.MAX_BYTES);
      long chunkEnd = all.chunkOf(next) + bytes / (all.largestChunk() + 1) + 1;
      int from = next;
      next = (int) Math.min((long) from + SEGMENT_ROWS, all.firstRow((int)
          Math.min(chunkEnd, all.chunks().size())));
      return new Segment(this, from, all.range(from, next));
    }
  }

  /** Some rows of the partition, of which {@code first} come before them. */
  record Segment(Segments whole, int first, Batch rows) implements Partitions {
    @Override
    public Run run() {
      return whole.run();
    }

    @Override
    public void forEach(Action action) {
      action.accept(-first, (int) whole.all.rowCount() - first, 0, size());
    }

    @Override
    public Partitions withStart() {
      return new Segment(whole, 0, whole.all.range(0, 1));
    }

    @Override
    public Vector orderKeys(int row) {
      return whole.peerPages.vector(first + row, 1);
    }

    @Override
    public int orderKeyPosition(int row) {
      return whole.peerPages.position(first + row);
    }

    @Override
    public int group(int row) {
      return whole.peerPages.intAt(first + row);
    }

    @Override
    public int groupStart(int group) {
      return whole.startPages.intAt(group) - first;
    }
  }
}
