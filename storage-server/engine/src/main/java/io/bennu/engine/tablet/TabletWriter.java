package io.bennu.engine.tablet;

import io.bennu.api.Write;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.vector.BytesVector;
import io.bennu.engine.block.Block;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.NewRowsBuilder;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.block.VersionFinder;
import io.bennu.engine.block.Visibility;

/** Files writes in a tablet's delta: as a new row, or as a change to the block that has the key. */
final class TabletWriter {
  /** The index and the filters are read for this many keys at once, which hides their latency. */
  private static final int LOOK_AHEAD = 256;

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
    int[] runs = lookAhead(tablet, write, rows, from, to);
    for (int i = from, ahead = 0; i < to; i++, ahead++) {
      if (ahead == runs.length) {
        runs = lookAhead(tablet, write, rows, i, to);
        ahead = 0;
      }
      int row = rows[i];
      int start = keys.start(row);
      int end = keys.end(row);
      long place = builder.find(keys.data(), start, end, write.hash(row));
      if (place < 0) {
        place = tablet.locateAmong(runs[ahead], keys.data(), start, end, write.hash(row));
      }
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

  /** For each of some rows, {@link Tablet#runsThatMayHold} its key. */
  private static int[] lookAhead(Tablet tablet, KeyedWrite write, int[] rows, int from, int to) {
    long[] hashes = new long[Math.min(LOOK_AHEAD, to - from)];
    BytesVector keys = write.keys();
    int least = rows[from];
    for (int i = 0; i < hashes.length; i++) {
      int row = rows[from + i];
      hashes[i] = write.hash(row);
      least = KeySearch.compare(keys, row, keys, least) < 0 ? row : least;
    }
    tablet.delta().builder().fetch(hashes);
    return tablet.runsThatMayHold(hashes, keys.data(), keys.start(least), keys.end(least));
  }
}
