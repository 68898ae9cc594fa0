package io.bennu.engine.tablet;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.Column;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.engine.block.Change;
import io.bennu.engine.block.ChangeList;
import io.bennu.engine.block.ColumnBuffer;
import io.bennu.engine.block.Group;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.NewRows;
import io.bennu.engine.block.NewRowsBuilder;
import io.bennu.engine.block.Rows;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Gives the tablets that a compaction made what their predecessor received in the meantime. It goes
 * in rounds while commits go on, so that only the last and shortest needs the commit lock.
 */
public final class CarryOver {
  private final Tablet old;
  private final Tablets successors;
  private final List<Column> keyColumns;
  private final long flushedCommit;

  /** For each block of the old tablet, its first change that is still to be carried. */
  private final int[] nextChanges;

  private int nextRow;

  /** Where the groups lie that were at most patched, so that their rows have kept their numbers. */
  private final IdentityHashMap<Group.Summary, Place> keptGroups = new IdentityHashMap<>();

  private record Place(Tablet tablet, int block) {}

  /** The successors hold the old tablet up to the cut, and nobody else uses them yet. */
  public CarryOver(Tablet old, Cut cut, List<Tablet> successors, List<Column> keyColumns) {
    this.old = old;
    this.successors = new Tablets(successors);
    this.keyColumns = keyColumns;
    this.flushedCommit = cut.commit();
    this.nextRow = cut.newRows().rowCount();
    this.nextChanges = new int[old.blockCount()];
    Arrays.setAll(nextChanges, block -> old.delta().changes(block).firstAfter(flushedCommit));
    for (Tablet next : successors) {
      for (int block = 1; block < next.blockCount(); block++) {
        keptGroups.put(next.group(block).summary(), new Place(next, block));
      }
    }
  }

  /** Carries all up to a later cut, and returns how many rows and changes that was. */
  public long catchUp(Cut cut) {
    long carried = (long) cut.newRows().rowCount() - nextRow;
    while (nextRow < cut.newRows().rowCount()) {
      int end = Math.min(cut.newRows().rowCount(), (nextRow / Batch.MAX_ROWS + 1) * Batch.MAX_ROWS);
      for (Tablet next : successors.list()) {
        carryRows(cut.newRows(), end, next);
      }
      nextRow = end;
    }
    for (int block = 0; block < nextChanges.length; block++) {
      ChangeList changes = old.delta().changes(block);
      for (;
          nextChanges[block] < changes.count()
              && Change.commit(changes.data(), changes.start(nextChanges[block])) <= cut.commit();
          carried++) {
        carryChange(old.block(block), changes, nextChanges[block]++);
      }
    }
    return carried;
  }

  private void carryRows(NewRows rows, int end, Tablet next) {
    int[] numbers = new int[end - nextRow];
    int count = 0;
    for (int row = nextRow; row < end; row++) {
      if (holding(rows.keys(), row).id() == next.id()) {
        next.delta().noteOwnTimestamp(rows.timestamp(row));
        numbers[count++] = row;
      }
    }
    if (count > 0) {
      next.delta().builder().copy(rows, numbers, count);
      next.delta().noteAdded(flushedCommit + 1);
    }
  }

  private void carryChange(Rows block, ChangeList changes, int index) {
    int start = changes.start(index);
    if (!Change.isCommittedBy(changes.data(), start, Long.MAX_VALUE)) {
      return;
    }
    int row = changes.row(index);
    if (block.block() instanceof Group group && keptGroups.containsKey(group.summary())) {
      Place kept = requireNonNull(keptGroups.get(group.summary()));
      int likelyKeyBytes = group.summary().lastKey().bytes().length;
      add(kept.tablet, kept.block, row, changes.data(), start, likelyKeyBytes);
      return;
    }
    BytesVector keys = block.block().keys();
    Tablet next = holding(keys, row);
    long place = locateOrHoldPlace(next, keys, block.slice(row, row + 1));
    if (place >> 32 == 0) {
      next.delta().noteOwnTimestamp(Change.timestamp(changes.data(), start));
    }
    int keyBytes = keys.end(row) - keys.start(row);
    add(next, (int) (place >> 32), (int) place, changes.data(), start, keyBytes);
  }

  private void add(Tablet next, int block, int row, byte[] data, int change, int keyBytes) {
    next.delta().addChange(block, row, data, change);
    next.delta().noteJournaled(keyBytes);
    next.delta().noteAdded(flushedCommit + 1);
  }

  private Tablet holding(BytesVector keys, int row) {
    return successors.holding(keys.data(), keys.start(row), keys.end(row));
  }

  /** Compaction may have removed a deleted row that has been written again since. */
  private long locateOrHoldPlace(Tablet tablet, BytesVector keys, Rows row) {
    int start = keys.start(row.from());
    int end = keys.end(row.from());
    long hash = KeySearch.hash(keys, row.from());
    NewRowsBuilder builder = tablet.delta().builder();
    int fresh = builder.find(keys.data(), start, end, hash);
    long place = fresh >= 0 ? fresh : tablet.locate(keys.data(), start, end, hash, false);
    if (place == Tablet.NOT_FOUND) {
      place = builder.addKey(keys.data(), start, end, hash, 0, NewRows.NO_COMMIT, null);
      builder.addValues(
          keyColumns,
          i -> row.block().read(keyColumns.get(i), row, new ColumnBuffer()),
          new int[] {0},
          1);
    }
    return place;
  }
}
