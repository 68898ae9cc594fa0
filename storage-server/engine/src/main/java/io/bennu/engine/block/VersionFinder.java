package io.bennu.engine.block;

import io.bennu.api.ReadView;
import java.util.Arrays;

/**
 * Finds the version that decides a cell, or a row's existence, for one read: the visible one with
 * the greatest timestamp, and among those the last committed, that sets the cell or deletes the
 * row. One thread at a time.
 */
public final class VersionFinder {
  /** Stands for the marker, which every upsert sets. */
  private static final int MARKER = -1;

  /** Where the deciding version is. */
  private enum Source {
    NOWHERE,
    STORED,
    CHANGE
  }

  private final Block block;
  private final ChangeList unwritten;
  private final ChangeList patch;
  private final Visibility visibility;
  private final boolean allStoredVisible;

  private Source source = Source.NOWHERE;
  private long timestamp;
  private byte[] data;
  private int change;
  private int cell;
  private long steps;

  public VersionFinder(Rows rows, Visibility visibility) {
    this.block = rows.block();
    this.unwritten = rows.changes();
    this.patch = block.patch();
    this.visibility = visibility;
    this.allStoredVisible = block.isVisible(visibility);
    this.data = unwritten.data();
  }

  public boolean exists(int row) {
    find(row, MARKER);
    return switch (source) {
      case NOWHERE -> false;
      case STORED -> block.isLive(row);
      case CHANGE -> !Change.isDelete(data, change);
    };
  }

  /** Whether any commit after the given one wrote the row. */
  public boolean changedAfter(int row, long commit) {
    ChangeList newest = unwritten.touches(row) ? unwritten : patch;
    int last = newest.last(row);
    if (last != ChangeList.NONE) {
      return Change.commit(newest.data(), newest.start(last)) > commit;
    }
    return !block.isVisible(new Visibility(commit, ReadView.UNBOUNDED))
        && block.versions().commit(row) > commit;
  }

  /** Whether the version that decides if the row exists is dated after the timestamp. */
  public boolean isDecidedAfter(int row, long after) {
    return isDecidedAfter(row, MARKER, after);
  }

  /** Whether the version that decides the cell is dated after the timestamp. */
  public boolean isDecidedAfter(int row, int columnId, long after) {
    source = Source.NOWHERE;
    timestamp = Long.MIN_VALUE;
    if (!search(unwritten, row, columnId, 0) && !search(patch, row, columnId, 0)) {
      searchStored(row, columnId);
    }
    return timestamp > after;
  }

  /** Corrects the stored value at an index to what the read sees of the row. */
  void correct(int row, int columnId, ColumnPatch values, int index) {
    find(row, columnId);
    if (source == Source.CHANGE && cell >= 0) {
      values.set(index, data, change, cell);
    } else if (source != Source.STORED || !block.isLive(row)) {
      values.setDefault(index);
    }
  }

  /** How many changes it has looked at that a compaction would have spared it. */
  long steps() {
    return steps;
  }

  private void find(int row, int columnId) {
    source = Source.NOWHERE;
    timestamp = Long.MIN_VALUE;
    if (search(unwritten, row, columnId, 1) || search(patch, row, columnId, 1)) {
      return;
    }
    if (source == Source.NOWHERE && allStoredVisible) {
      source = Source.STORED;
      return;
    }
    Block.Versions versions = block.versions();
    if (source == Source.NOWHERE
        && visibility.sees(versions.timestamp(row), versions.commit(row))) {
      source = Source.STORED;
    } else {
      searchStored(row, columnId);
    }
  }

  /** Looks among the block's own versions for one that is dated after what has been found. */
  private void searchStored(int row, int columnId) {
    Block.Versions versions = block.versions();
    int[] columnsSet = versions.columnsSet(row);
    if (columnsSet == null) {
      search(block.history(), row, columnId, 0);
      for (Archive archive : block.archives(row)) {
        if (archive.maxTimestamp() >= timestamp && archive.minTimestamp() < visibility.before()) {
          search(archive.versions(), Archive.ROW, columnId, 0);
        }
      }
    } else if (visibility.sees(versions.timestamp(row), versions.commit(row))
        && versions.timestamp(row) > timestamp
        && (columnId == MARKER || Arrays.binarySearch(columnsSet, columnId) >= 0)) {
      source = Source.STORED;
      timestamp = versions.timestamp(row);
    }
  }

  /** Walks back through a row's changes. Returns true once no earlier one can have a later date. */
  private boolean search(ChangeList changes, int row, int columnId, int stepCost) {
    byte[] bytes = changes.data();
    for (int index = changes.last(row); index != ChangeList.NONE; index = changes.previous(index)) {
      steps += stepCost;
      int start = changes.start(index);
      long written = Change.timestamp(bytes, start);
      if (written >= visibility.before()
          || !Change.isCommittedBy(bytes, start, visibility.commit())) {
        continue;
      }
      int found = columnId == MARKER ? -1 : Change.findCell(bytes, start, columnId);
      if (found < 0 && columnId != MARKER && !Change.isDelete(bytes, start)) {
        continue;
      }
      if (written > timestamp
          || (written == timestamp && Change.commit(bytes, start) > Change.commit(data, change))) {
        source = Source.CHANGE;
        timestamp = written;
        data = bytes;
        change = start;
        cell = found;
      }
      if (!Change.isBackdated(bytes, start)) {
        return true;
      }
    }
    return false;
  }
}
