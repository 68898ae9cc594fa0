package io.bennu.engine.scan;

import io.bennu.api.key.KeySelection;
import io.bennu.api.scan.BlockFilter;
import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.engine.block.NewRows;
import io.bennu.engine.block.Rows;
import io.bennu.engine.tablet.Tablet;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads ranges block by block, as they lie. Nothing is merged, and nothing sorted for a whole
 * tablet.
 */
final class UnorderedScan implements TableScan {
  static final int GROUPS_PER_PIECE = 16;

  /** Rows in no order are about this much slower to filter and to group. */
  private static final int NANOS_PER_NEW_ROW = 4;

  /** One new row in this many is dense. */
  private static final int MIN_DENSITY = 64;

  /** At most a group's worth of rows, but for new rows that are picked by key. */
  private record Task(Tablet tablet, Supplier<List<Rows>> sets) {}

  private final ScanContext scan;
  private final List<Task> tasks = new ArrayList<>();
  private long rowEstimate;

  UnorderedScan(ScanContext scan, KeySelection.Ranges keys) {
    this.scan = scan;
    for (TabletRanges wanted : TabletRanges.of(scan, keys.ranges(), keys.skips())) {
      for (int run = 0; run < wanted.runCount(); run++) {
        for (int index = 0; index < wanted.groupCount(run); index++) {
          addGroup(wanted, run, index);
        }
      }
      wanted.plan();
      rowEstimate += wanted.rowEstimate();
      addNewRows(wanted, keys.skips() == null);
    }
  }

  private void addGroup(TabletRanges wanted, int run, int index) {
    tasks.add(new Task(wanted.tablet(), () -> wanted.stretches(run, index)));
  }

  private void addNewRows(TabletRanges wanted, boolean exact) {
    Rows all = wanted.tablet().newRows();
    if (all.count() == 0 || !wanted.mayWantNewRows()) {
      return;
    }
    if (!exact || !wanted.isWhole()) {
      tasks.add(new Task(wanted.tablet(), () -> largeOnesByChunk(wanted.newRows(false))));
      return;
    }
    scan.waste().accept(wanted.tablet(), (long) all.count() * NANOS_PER_NEW_ROW);
    for (Rows chunk : NewRows.byChunk(all)) {
      tasks.add(new Task(wanted.tablet(), () -> mayMatch(chunk) ? List.of(chunk) : List.of()));
    }
  }

  /** Sets that are dense enough are quicker to read as they lie than in key order. */
  private List<Rows> largeOnesByChunk(List<Rows> sets) {
    List<Rows> split = new ArrayList<>(sets.size());
    for (Rows rows : sets) {
      if (rows.count() > Math.max(Batch.MAX_ROWS, rows.block().rowCount() / MIN_DENSITY)) {
        NewRows.byChunk(rows).stream().filter(this::mayMatch).forEach(split::add);
      } else {
        split.add(rows);
      }
    }
    return split;
  }

  private boolean mayMatch(Rows chunk) {
    BlockFilter blocks = scan.blocks();
    return blocks == null
        || blocks.mayMatch(((NewRows) chunk.block())
            .statistics(chunk, scan.request().columns(), scan.visibility()));
  }

  @Override
  public int pieceCount() {
    return (tasks.size() + GROUPS_PER_PIECE - 1) / GROUPS_PER_PIECE;
  }

  @Override
  public long rowEstimate() {
    return rowEstimate;
  }

  @Override
  public PieceReader newReader() {
    return new Reader();
  }

  private final class Reader extends SlicedReader {
    private final Deque<Rows> pending = new ArrayDeque<>(2);
    private int next;
    private int end;

    Reader() {
      super(scan);
    }

    @Override
    public void open(int piece) {
      pending.clear();
      next = piece * GROUPS_PER_PIECE;
      end = Math.min(tasks.size(), next + GROUPS_PER_PIECE);
    }

    @Override
    @Nullable
    Slice nextSlice(int rowLimit) {
      while (pending.isEmpty() && next < end) {
        pending.addAll(tasks.get(next++).sets().get());
      }
      Rows rows = pending.poll();
      if (rows == null) {
        return null;
      }
      int count = Math.min(rows.count(), Slice.room(rows, rowLimit));
      if (count < rows.count()) {
        pending.push(rows.slice(count, rows.count()));
      }
      return Slice.of(rows.slice(0, count));
    }

    @Override
    Tablet currentTablet() {
      return tasks.get(next - 1).tablet();
    }
  }
}
