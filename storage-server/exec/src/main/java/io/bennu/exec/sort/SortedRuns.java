package io.bennu.exec.sort;

import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Gather;
import io.bennu.exec.run.Workers;
import io.bennu.exec.spill.Chunks;
import io.bennu.exec.spill.Footprint;
import io.bennu.exec.spill.MemoryAccount;
import io.bennu.exec.spill.SpillFile;
import io.bennu.exec.spill.SpilledRows;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Collects the rows that one thread reads into sorted runs; for a top-n, into one short run while
 * that fits. When memory is full, it merges the runs that it holds into one on disk.
 */
final class SortedRuns implements Workers.Sink {
  /**
   * A run should fit the processor's cache, and so should a band, which has a chunk or two of each
   * run. So runs grow with their number.
   */
  private static final long MIN_RUN_BYTES = 512 << 10;

  private static final int CHUNKS_PER_RUN_HELD = 4;

  /** What the sort of a run takes for each row. */
  private static final int SORT_BYTES = 24;

  /** What a chunk takes for each column, beside the values. */
  private static final int VECTOR_BYTES = 96;

  private final Sorter sorter;
  private final MemoryAccount account;
  private final MemoryAccount.Share memory;
  private final long limit;
  private final @Nullable TopRanks top;
  private final List<List<Batch>> runs = new ArrayList<>();
  private final List<SpilledRows> spilled = new ArrayList<>();
  private @Nullable SpillFile file;
  private BatchBuilder unsorted;
  private long runBytes;
  private long unsortedBytes;
  private long rowsSeen;
  private @Nullable Batch best;

  SortedRuns(Sorter sorter, MemoryAccount account, long limit, @Nullable TopRanks top) {
    this.sorter = sorter;
    this.account = account;
    this.memory = account.new Share("A sort");
    this.limit = limit;
    this.top = top;
    this.unsorted = new BatchBuilder(sorter.heldTypes, 0);
  }

  /** Each run is a list of chunks, which have the rows' places as their last column. */
  List<List<Batch>> inMemory() {
    return runs;
  }

  boolean hasSpilled() {
    return file != null;
  }

  @Override
  public void add(Batch batch, int piece) {
    Batch rows = top == null ? batch : top.candidates(batch, best);
    Chunks.forEach(rows, Batches.MAX_BYTES, (some, bytes) -> hold(some, bytes, piece));
  }

  private void hold(Batch rows, long bytes, int piece) {
    int count = rows.rowCount();
    long more = bytes + (long) Long.BYTES * count;
    if (!memory.tryResize(sizeWith(more, count))) {
      if (unsorted.rowCount() > 0 || !runs.isEmpty()) {
        spill();
      }
      memory.resize(sizeWith(more, count));
    }
    unsortedBytes += more;
    for (int column = 0; column < rows.width(); column++) {
      unsorted.column(column).append(rows.column(column), rows.selection(), count);
    }
    LongVectorBuilder places = (LongVectorBuilder) unsorted.column(rows.width());
    for (int row = 0; row < count; row++) {
      places.append(SortNode.place(piece, rowsSeen++));
      unsorted.endRow();
    }
    if (top != null && unsorted.rowCount() >= 2 * limit) {
      Batch kept = Gather.copy(sorted());
      unsorted.truncate(0);
      unsorted.append(kept);
      unsortedBytes = kept.byteSize();
      best = kept;
    } else if ((top == null && unsortedBytes >= wantedRunBytes())
        || Footprint.isUnwieldyToBuild(unsortedBytes, unsorted.rowCount())) {
      endRun();
    }
  }

  private long wantedRunBytes() {
    long balanced = CHUNKS_PER_RUN_HELD * chunkBytes() * runs.size();
    return account.workspace().bufferBytes(Math.max(MIN_RUN_BYTES, balanced));
  }

  /** Half of what is worth a read from disk. */
  private long chunkBytes() {
    return account.workspace().chunkBytes(sorter.heldTypes.size()) / 2 + 1;
  }

  /** Sorting takes a copy, beside a buffer that may be half empty. */
  private long sizeWith(long moreBytes, int moreRows) {
    long bytes = unsortedBytes + moreBytes;
    return runBytes
        + Math.max(unsorted.byteSize(), bytes + bytes / 2)
        + Footprint.of(bytes)
        + (long) SORT_BYTES * (unsorted.rowCount() + moreRows)
        + (top == null ? 0 : top.byteSize());
  }

  private Batch sorted() {
    Batch rows = unsorted.batch();
    return rows.select(sorter.order.sort(rows), (int) Math.min(rows.rowCount(), limit));
  }

  private void endRun() {
    if (unsorted.rowCount() == 0) {
      return;
    }
    List<Batch> run = new ArrayList<>();
    Batch sorted = sorted();
    // Cutting by the average spares a pass over the lengths, since a copy knows its size.
    int step = (int)
        Math.max(1, Math.min(Batch.MAX_ROWS, chunkBytes() * unsorted.rowCount() / unsortedBytes));
    for (int from = 0; from < sorted.rowCount(); from += step) {
      Batch copy =
          Gather.copy(Batches.slice(sorted, from, Math.min(sorted.rowCount(), from + step)));
      Chunks.forEach(copy, 2 * chunkBytes(), (chunk, bytes) -> {
        run.add(chunk.rowCount() == copy.rowCount() ? copy : Gather.copy(chunk));
        runBytes += Footprint.of(bytes) + (long) (VECTOR_BYTES + chunk.rowCount()) * chunk.width();
      });
    }
    runs.add(run);
    unsorted.truncate(0);
    unsortedBytes = 0;
  }

  @Override
  public void finish() {
    endRun();
    unsorted = new BatchBuilder(sorter.heldTypes, 0);
    best = null;
    memory.resize(runBytes);
  }

  /** Moves every row to disk, and returns all of the runs that are there. */
  List<SpilledRows> spill() {
    finish();
    if (!runs.isEmpty()) {
      file = file == null ? account.newFile() : file;
      spilled.add(sorter.write(runs, limit, file));
      runs.clear();
      runBytes = 0;
      memory.resize(0);
    }
    return spilled;
  }

  /** Frees the disk, once the runs there have been merged into others. */
  void dropFile() {
    if (file != null) {
      file.close();
    }
  }
}
