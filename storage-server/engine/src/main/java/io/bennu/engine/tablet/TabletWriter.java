package io.bennu.engine.tablet;

import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.vector.BytesVector;
import io.bennu.engine.block.Block;
import io.bennu.engine.block.Change;
import io.bennu.engine.block.ChangeList;
import io.bennu.engine.block.ColumnBuffer;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.NewRows;
import io.bennu.engine.block.NewRowsBuilder;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.block.VersionFinder;
import io.bennu.engine.block.Visibility;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Files writes in a tablet's delta: as a new row, or as a change to the block that has the key. */
public final class TabletWriter {
  private TabletWriter() {}

  /** Applies the rows of a write that {@code rows[from .. to)} lists. Needs the commit lock. */
  static void apply(Tablet tablet, KeyedWrite write, int[] rows, int from, int to, Stamp stamp) {
    Delta delta = tablet.delta();
    NewRowsBuilder builder = delta.builder();
    BytesVector keys = write.keys();
    boolean delete = write.kind() == Write.Kind.DELETE;
    int[] added = new int[to - from];
    int addedCount = 0;
    ByteWriter change = null;
    for (int i = from; i < to; i++) {
      int row = rows[i];
      int start = keys.start(row);
      int end = keys.end(row);
      long place = locate(tablet, keys.data(), start, end, write.hash(row));
      boolean isNew = place == Tablet.NOT_FOUND;
      if (isNew) {
        added[addedCount++] = row;
        if (write.isSelfDated()) {
          delta.noteOwnTimestamp(write.timestamp(row, stamp));
        }
        // A delete is kept even so: it hides what is later written with an earlier date.
        int[] columnsSet = delete ? null : write.columnsSet();
        place = builder.addKey(
            keys.data(),
            start,
            end,
            write.hash(row),
            write.timestamp(row, stamp),
            stamp.commit(),
            columnsSet);
        if (!delete) {
          continue;
        }
      } else if (delta.wasWrittenBy(stamp.commit(), (int) (place >> 32), (int) place)) {
        write.markRepeat(row);
      } else {
        delta.noteJournaled(end - start);
      }
      if (change == null) {
        change = new ByteWriter(256);
      }
      Stamp version = stamp;
      if (write.isSelfDated()) {
        long timestamp = write.timestamp(row, stamp);
        if (write.mayBeRedated() && place >> 32 != 0) {
          // Dated before the stored row, the change would be hidden by it.
          Block stored = tablet.block((int) (place >> 32)).block();
          timestamp = Math.max(timestamp, stored.versions().timestamp((int) place));
        }
        boolean backdated = !isNew
            && !stamp.ofEntries()
            && write.chosenTimestamps() != null
            && hasVersionAfter(tablet, place, timestamp);
        version = new Stamp(timestamp, stamp.commit(), backdated);
      }
      write.writeChange(row, version, change);
      delta.addChange((int) (place >> 32), (int) place, change.array(), 0);
    }
    if (addedCount > 0) {
      builder.addValues(write.columns(), write.rows()::column, added, addedCount);
    }
    delta.noteAdded(stamp.commit());
  }

  /**
   * Takes back whatever the tablet got of a commit that failed while it was being applied, with
   * next to no memory. Needs the commit lock.
   */
  static void abort(Tablet tablet, long commit) {
    Delta delta = tablet.delta();
    delta.builder().abort(commit);
    for (int block = 0; block < tablet.blockCount(); block++) {
      delta.changes(block).abort(commit);
    }
    delta.noteAdded(commit);
  }

  private static boolean hasVersionAfter(Tablet tablet, long place, long timestamp) {
    Rows block = tablet.block((int) (place >> 32));
    int row = (int) place;
    // A row that this very write has added is not in its block yet, so assume that it has.
    return row >= block.count()
        || new VersionFinder(block, Visibility.ALL).isDecidedAfter(row, timestamp);
  }

  private static long locate(Tablet tablet, byte[] key, int from, int to, long hash) {
    int row = tablet.delta().builder().find(key, from, to, hash);
    return row >= 0 ? row : tablet.locate(key, from, to, hash, false);
  }

  /**
   * Gives a tablet that compaction made what its predecessor received in the meantime. Needs the
   * commit lock.
   *
   * @param flushedNewRows how many of the predecessor's new rows the compaction took
   */
  public static void carryOver(
      Tablet old, int flushedNewRows, Tablet next, List<Column> keyColumns) {
    NewRows newRows = old.delta().newRows();
    int[] rows = IntStream.range(flushedNewRows, newRows.rowCount())
        .filter(row -> holds(next, newRows.keys(), row))
        .toArray();
    for (int from = 0; from < rows.length; from += 2048) {
      Arrays.stream(rows).mapToLong(newRows::timestamp).forEach(next.delta()::noteOwnTimestamp);
      int[] some = Arrays.copyOfRange(rows, from, Math.min(rows.length, from + 2048));
      next.delta().builder().copy(newRows, some, some.length);
      next.delta().noteAdded(next.flushedCommit() + 1);
    }
    for (int block = 0; block < old.blockCount(); block++) {
      carryOverChanges(old.block(block), next, keyColumns);
    }
  }

  private static void carryOverChanges(Rows block, Tablet next, List<Column> keyColumns) {
    ChangeList changes = block.changes();
    for (int index = changes.firstAfter(next.flushedCommit()); index < changes.count(); index++) {
      int row = changes.row(index);
      if (Change.isCommittedBy(changes.data(), changes.start(index), Long.MAX_VALUE)
          && holds(next, block.block().keys(), row)) {
        long place = locateOrHoldPlace(next, block.slice(row, row + 1), keyColumns);
        if (place >> 32 == 0) {
          next.delta().noteOwnTimestamp(Change.timestamp(changes.data(), changes.start(index)));
        }
        next.delta()
            .addChange((int) (place >> 32), (int) place, changes.data(), changes.start(index));
        next.delta().noteAdded(next.flushedCommit() + 1);
      }
    }
  }

  /** Compaction may have removed a deleted row that has been written again since. */
  private static long locateOrHoldPlace(Tablet tablet, Rows row, List<Column> keyColumns) {
    BytesVector keys = row.block().keys();
    int start = keys.start(row.from());
    int end = keys.end(row.from());
    long hash = KeySearch.hash(keys, row.from());
    long place = locate(tablet, keys.data(), start, end, hash);
    if (place == Tablet.NOT_FOUND) {
      NewRowsBuilder builder = tablet.delta().builder();
      place = builder.addKey(keys.data(), start, end, hash, 0, NewRows.NO_COMMIT, null);
      builder.addValues(
          keyColumns,
          i -> row.block().read(keyColumns.get(i), row, new ColumnBuffer()),
          new int[] {0},
          1);
    }
    return place;
  }

  private static boolean holds(Tablet tablet, BytesVector keys, int row) {
    return tablet.range().start().compareTo(keys.data(), keys.start(row), keys.end(row)) <= 0
        && tablet.range().end().compareTo(keys.data(), keys.start(row), keys.end(row)) > 0;
  }
}
