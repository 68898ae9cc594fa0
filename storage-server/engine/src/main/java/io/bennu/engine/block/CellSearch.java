package io.bennu.engine.block;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds a cell's newest version that a read sees, expired or not: the one with the greatest
 * timestamp, and among those the last committed, that sets the cell or deletes the row. The fields
 * tell what the last search found. One thread at a time.
 */
final class CellSearch {
  /** Where the version is. */
  enum Source {
    NOWHERE,
    STORED,
    CHANGE
  }

  private final Block block;
  private final ChangeList unwritten;
  private final ChangeList patch;
  private final long lastCommit;
  private final long upTo;
  private final boolean allStoredVisible;

  /** Where in {@link #unwritten} the searches of the rows from {@link #firstScanned} on start. */
  private int @Nullable [] startsOfScanned;

  private int firstScanned;

  /** A search may stop at any version that is dated after this. */
  private long enoughAfter = Long.MAX_VALUE;

  Source source = Source.NOWHERE;

  /** Unknown after {@link #find} has settled for the stored state. */
  long timestamp;

  long commit;

  /** For a change: where it is, and its cell, or -1 for the marker and for a delete. */
  byte[] data;

  int change;
  int cell;

  /** Whether the read sees a change that bears on the cell, since the stored state. */
  boolean metChange;

  /** How many changes it has looked at that a compaction would have spared it. */
  long steps;

  CellSearch(Rows rows, Visibility visibility) {
    this.block = rows.block();
    this.unwritten = rows.changes().seenBy(visibility);
    this.patch = Patch.changesOf(rows).seenBy(visibility);
    this.lastCommit = visibility.commit();
    this.upTo = visibility.upTo();
    this.allStoredVisible = block.isVisible(visibility);
    this.data = unwritten.data();
  }

  /** Spares the searches of some consecutive rows their walks past changes that are too late. */
  void prepareToScan(int first, int count) {
    firstScanned = first;
    startsOfScanned = DateSearch.lastUpTo(unwritten, upTo, first, count, block.rowCount());
  }

  /** The change in memory at which the search of a row starts, or {@link ChangeList#NONE}. */
  int lastUnwritten(int row) {
    return startsOfScanned == null ? unwritten.last(row) : startsOfScanned[row - firstScanned];
  }

  /** Settles for the row's stored state, without opening its history, where that is the answer. */
  void find(int row, int columnId) {
    if (searchChanges(row, columnId)) {
      return;
    }
    if (source == Source.NOWHERE && seesStoredState(row)) {
      source = Source.STORED;
    } else {
      searchStored(row, columnId);
    }
  }

  /** Always finds the very version. */
  void locate(int row, int columnId) {
    if (!searchChanges(row, columnId)) {
      searchStored(row, columnId);
    }
  }

  /**
   * Quicker than {@link #locate} among many back-dated changes, but finds just any such version.
   */
  boolean hasVersionAfter(int row, int columnId, long after) {
    enoughAfter = after;
    locate(row, columnId);
    enoughAfter = Long.MAX_VALUE;
    return timestamp > after;
  }

  /** Whether what was found is an upsert's. */
  boolean foundLive(int row) {
    return switch (source) {
      case NOWHERE -> false;
      case STORED -> block.isLive(row);
      case CHANGE -> !Change.isDelete(data, change);
    };
  }

  boolean seesStoredState(int row) {
    if (allStoredVisible) {
      return true;
    }
    Block.Versions versions = block.versions();
    return versions.timestamp(row) <= upTo && versions.commit(row) <= lastCommit;
  }

  private boolean searchChanges(int row, int columnId) {
    source = Source.NOWHERE;
    timestamp = Long.MIN_VALUE;
    boolean decided =
        search(unwritten, lastUnwritten(row), columnId) || search(patch, patch.last(row), columnId);
    metChange = source != Source.NOWHERE;
    return decided;
  }

  /** Walks back through a row's changes. Returns true once no earlier one can matter. */
  private boolean search(ChangeList changes, int last, int columnId) {
    for (int index = last; index != ChangeList.NONE; index = previous(changes, index, columnId)) {
      steps++;
      int start = changes.start(index);
      if (consider(changes.data(), start, columnId)
          && (!Change.isBackdated(changes.data(), start)
              || timestamp > enoughAfter
              || Change.isErase(changes.data(), start))) {
        return true;
      }
    }
    return false;
  }

  private static int previous(ChangeList changes, int index, int columnId) {
    int previous = changes.previous(index);
    return columnId == VersionFinder.MARKER ? previous : changes.skipToCell(previous, columnId);
  }

  /** Looks among the block's own versions for one that is dated after what has been found. */
  private void searchStored(int row, int columnId) {
    Block.Versions versions = block.versions();
    int[] columnsSet = versions.columnsSet(row);
    if (columnsSet == null) {
      searchSorted(block.history(row), row, columnId);
      for (Archive archive : block.archives(row)) {
        if (archive.minTimestamp() <= upTo && archive.maxTimestamp() >= timestamp) {
          searchSorted(archive.versions(), Archive.ROW, columnId);
        }
      }
      return;
    }
    long written = versions.timestamp(row);
    if (written <= upTo
        && versions.commit(row) <= lastCommit
        && written > timestamp
        && (columnId == VersionFinder.MARKER || Arrays.binarySearch(columnsSet, columnId) >= 0)) {
      source = Source.STORED;
      timestamp = written;
      commit = versions.commit(row);
    }
  }

  /** In a history or an archive, a row's versions lie together and in order. */
  private void searchSorted(ChangeList versions, int row, int columnId) {
    int index = versions.last(row);
    if (index != ChangeList.NONE && upTo != Long.MAX_VALUE && !versions.hasErase()) {
      index = DateSearch.firstDatedAfter(versions, index, upTo);
    }
    while (index >= 0
        && versions.row(index) == row
        && !consider(versions.data(), versions.start(index), columnId)) {
      index--;
    }
  }

  /**
   * Takes a change if it is the best so far. Returns whether it bears on the cell for this read.
   */
  private boolean consider(byte[] bytes, int start, int columnId) {
    if (!Change.isCommittedBy(bytes, start, lastCommit)) {
      return false;
    } else if (Change.isErase(bytes, start)) {
      return true;
    }
    long written = Change.timestamp(bytes, start);
    if (written > upTo) {
      return false;
    }
    int found = columnId == VersionFinder.MARKER ? -1 : Change.findCell(bytes, start, columnId);
    if (found < 0 && columnId != VersionFinder.MARKER && !Change.isDelete(bytes, start)) {
      return false;
    }
    if (written > timestamp || (written == timestamp && Change.commit(bytes, start) > commit)) {
      source = Source.CHANGE;
      timestamp = written;
      commit = Change.commit(bytes, start);
      data = bytes;
      change = start;
      cell = found;
    }
    return true;
  }
}
