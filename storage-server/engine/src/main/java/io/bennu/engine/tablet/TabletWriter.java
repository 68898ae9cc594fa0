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
import org.jspecify.annotations.Nullable;

/** Files writes in a tablet's delta: as a new row, or as a change to the block that has the key. */
final class TabletWriter {
  /** The index and the filters are read for this many keys at once, which hides their latency. */
  private static final int LOOK_AHEAD = 256;

  private final Tablet tablet;
  private final Delta delta;
  private final NewRowsBuilder builder;
  private final KeyedWrite write;
  private final Stamp stamp;
  private final byte[] keyData;
  private final int[] keyOffsets;
  private final boolean deletes;
  private final boolean selfDated;
  private @Nullable ByteWriter change;

  TabletWriter(Tablet tablet, KeyedWrite write, Stamp stamp) {
    this.tablet = tablet;
    this.delta = tablet.delta();
    this.builder = delta.builder();
    this.write = write;
    this.stamp = stamp;
    this.keyData = write.keys().data();
    this.keyOffsets = write.keys().offsets();
    this.deletes = write.kind() == Write.Kind.DELETE;
    this.selfDated = write.isSelfDated();
  }

  /** Applies the ascending rows that {@code rows[from .. to)} lists. Needs the commit lock. */
  void apply(int[] rows, int from, int to) {
    int[] added = new int[to - from];
    int addedCount = 0;
    for (int next = from; next < to; next += LOOK_AHEAD) {
      addedCount = file(rows, next, lookAhead(rows, next, to), added, addedCount);
    }
    if (addedCount > 0) {
      builder.addValues(write.columns(), write.rows()::column, added, addedCount);
    }
    delta.noteAdded(stamp.commit());
  }

  /** Files a row for each of the {@link #lookAhead}, and returns the new count of added rows. */
  private int file(int[] rows, int from, int[] runs, int[] added, int addedBefore) {
    int addedCount = addedBefore;
    for (int i = 0; i < runs.length; i++) {
      int row = rows[from + i];
      long place = builder.find(keyData, keyOffsets[row], keyOffsets[row + 1], write.hash(row));
      if (place < 0 && runs[i] != 0) {
        place = tablet.locateAmong(
            runs[i], keyData, keyOffsets[row], keyOffsets[row + 1], write.hash(row));
      }
      if (place < 0) {
        added[addedCount++] = row;
        addNew(row);
      } else {
        addToExisting(row, place);
      }
    }
    return addedCount;
  }

  private void addNew(int row) {
    long timestamp = write.timestamp(row, stamp);
    if (selfDated) {
      delta.noteOwnTimestamp(timestamp);
    }
    int place = builder.addKey(
        keyData,
        keyOffsets[row],
        keyOffsets[row + 1],
        write.hash(row),
        timestamp,
        stamp.commit(),
        deletes ? null : write.columnsSet());
    if (deletes) {
      // It is kept even so: it hides what is later written with an earlier date.
      addChange(row, place, selfDated ? new Stamp(timestamp, stamp.commit(), false) : stamp);
    }
  }

  private void addToExisting(int row, long place) {
    if (delta.wasWrittenBy(stamp.commit(), (int) (place >> 32), (int) place)) {
      write.markRepeat(row);
    } else {
      delta.noteJournaled(keyOffsets[row + 1] - keyOffsets[row]);
    }
    addChange(row, place, selfDated ? ownStamp(row, place) : stamp);
  }

  private Stamp ownStamp(int row, long place) {
    long timestamp = write.timestamp(row, stamp);
    if (write.mayBeRedated() && place >> 32 != 0) {
      // Dated before the stored row, the change would be hidden by it.
      Block stored = tablet.block((int) (place >> 32)).block();
      timestamp = Math.max(timestamp, stored.versions().timestamp((int) place));
    }
    boolean backdated =
        !stamp.ofEntries() && write.chosenTimestamps() != null && hasVersionAfter(place, timestamp);
    return new Stamp(timestamp, stamp.commit(), backdated);
  }

  private void addChange(int row, long place, Stamp version) {
    if (change == null) {
      change = new ByteWriter(256);
    }
    write.writeChange(row, version, change);
    delta.addChange((int) (place >> 32), (int) place, change.array(), 0);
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

  private boolean hasVersionAfter(long place, long timestamp) {
    Rows block = tablet.block((int) (place >> 32));
    int row = (int) place;
    // A row that this very write has added is not in its block yet, so assume that it has.
    return row >= block.count()
        || new VersionFinder(block, Visibility.ALL).isDecidedAfter(row, timestamp);
  }

  /** For each of some rows, {@link Tablet#runsThatMayHold} its key. */
  private int[] lookAhead(int[] rows, int from, int to) {
    long[] hashes = new long[Math.min(LOOK_AHEAD, to - from)];
    BytesVector keys = write.keys();
    boolean hasRuns = tablet.blockCount() > 1;
    int least = rows[from];
    for (int i = 0; i < hashes.length; i++) {
      int row = rows[from + i];
      hashes[i] = write.hash(row);
      least = hasRuns && KeySearch.compare(keys, row, keys, least) < 0 ? row : least;
    }
    builder.fetch(hashes);
    return tablet.runsThatMayHold(hashes, keys.data(), keys.start(least), keys.end(least));
  }
}
