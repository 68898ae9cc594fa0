package io.bennu.exec.sort;

import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.exec.batch.Gather;
import io.bennu.exec.run.MemoryAccount;
import io.bennu.exec.run.Workers;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects the rows that one thread reads into sorted runs; for a top-n, into one short run. */
final class SortedRuns implements Workers.Sink {
  /** Small enough to sort mostly in the processor's cache. */
  private static final long RUN_BYTES = 4 << 20;

  private final RowOrder order;
  private final @Nullable TopRanks top;
  private final MemoryAccount.Share memory;
  private final BatchBuilder unsorted;
  private final List<Batch> runs = new ArrayList<>();
  private long runBytes;
  private long unsortedBytes;
  private long rowsSeen;
  private @Nullable Batch best;

  SortedRuns(
      List<DataType> heldTypes,
      RowOrder order,
      @Nullable TopRanks top,
      MemoryAccount.Share memory) {
    this.order = order;
    this.top = top;
    this.memory = memory;
    this.unsorted = new BatchBuilder(heldTypes, 0);
  }

  /** Each has the rows' places in the input as its last column. */
  List<Batch> runs() {
    return runs;
  }

  @Override
  public void add(Batch batch, int piece) {
    Batch rows = top == null ? batch : top.candidates(batch, best);
    int count = rows.rowCount();
    if (count == 0) {
      return;
    }
    unsortedBytes += rows.byteSize() + (long) Long.BYTES * count;
    // Sorting takes a copy, beside a buffer that may be half empty.
    memory.resize(runBytes + Math.max(unsorted.byteSize(), unsortedBytes) + unsortedBytes);
    for (int column = 0; column < rows.width(); column++) {
      unsorted.column(column).append(rows.column(column), rows.selection(), count);
    }
    LongVectorBuilder places = (LongVectorBuilder) unsorted.column(rows.width());
    for (int row = 0; row < count; row++) {
      places.append(SortNode.place(piece, rowsSeen++));
      unsorted.endRow();
    }
    if (top == null && unsortedBytes >= RUN_BYTES) {
      finish();
    } else if (top != null && unsorted.rowCount() >= 2 * top.limit()) {
      Batch kept = takeSorted();
      unsorted.append(kept);
      unsortedBytes = kept.byteSize();
      best = kept;
    }
  }

  @Override
  public void finish() {
    if (unsorted.rowCount() > 0) {
      runs.add(takeSorted());
      runBytes += unsortedBytes;
      unsortedBytes = 0;
      memory.resize(runBytes);
    }
  }

  private Batch takeSorted() {
    Batch rows = unsorted.batch();
    int count = top == null ? rows.rowCount() : Math.min(rows.rowCount(), top.limit());
    Batch sorted = Gather.copy(rows.select(order.sort(rows), count));
    unsorted.truncate(0);
    return sorted;
  }
}
