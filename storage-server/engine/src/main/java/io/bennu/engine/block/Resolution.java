package io.bennu.engine.block;

import io.bennu.api.catalog.Column;
import io.bennu.api.vector.Vector;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Sorts some rows of a block, for one read, into those that are absent, those whose stored state is
 * right, and the <em>unsettled</em> rest, whose values it corrects one by one. For a scan of the
 * past, a {@link Rewind} first takes the stored states back.
 */
final class Resolution implements Resolver {
  private static final int[] NO_INTS = {};
  private static final byte[][] NO_CHANGES = {};

  private final Rows rows;
  private final Block block;
  private final Visibility visibility;
  private final ChangeList changes;
  private final ChangeList patch;
  private final @Nullable Rewind rewind;
  private @Nullable VersionFinder finder;
  private boolean @Nullable [] absent;

  /** Indexes of rows, each with the change that was last made to it, or with null if none was. */
  private int[] unsettled = NO_INTS;

  private byte[] @Nullable [] lastChanges = NO_CHANGES;
  private int[] lastStarts = NO_INTS;
  private int unsettledCount;
  private long steps;

  Resolution(Rows rows, Visibility visibility) {
    this.rows = rows;
    this.block = rows.block();
    this.visibility = visibility;
    for (int index = 0; !block.allLive() && index < rows.count(); index++) {
      setAbsent(index, !block.isLive(rows.row(index)));
    }
    this.changes = rows.changes().seenBy(visibility);
    this.patch = Patch.changesOf(rows).seenBy(visibility);
    long cutoff = visibility.lifetimes().row().cutoff(visibility.now());
    this.rewind = Rewind.of(rows, visibility);
    if (rewind != null) {
      judgeRewound(rewind, cutoff);
    } else if (!block.isVisible(visibility) || cutoff >= block.minTimestamp()) {
      judgeUnchanged(cutoff);
    }
    if (isChanged()) {
      judgeChanged(cutoff);
    }
  }

  private boolean isChanged() {
    return changes.count() > 0 || patch.count() > 0;
  }

  private void judgeRewound(Rewind past, long cutoff) {
    absent = past.absent(absent);
    if (past.hidesSimpleRows() || cutoff >= block.minTimestamp()) {
      Block.Versions versions = block.versions();
      long upTo = visibility.upTo();
      for (int index = 0; index < rows.count(); index++) {
        int row = rows.row(index);
        long timestamp = versions.timestamp(row);
        if (timestamp <= cutoff || (timestamp > upTo && versions.columnsSet(row) != null)) {
          setAbsent(index, true);
        }
      }
    }
    BitSet leftOut = past.leftOut();
    for (int index = leftOut.nextSetBit(0); index >= 0; index = leftOut.nextSetBit(index + 1)) {
      if (!changes.touches(rows.row(index)) && !patch.touches(rows.row(index))) {
        judge(index);
      }
    }
  }

  private void judgeChanged(long cutoff) {
    if (rows.numbers() != null || rows.count() == 1) {
      for (int index = 0; index < rows.count(); index++) {
        if (changes.touches(rows.row(index)) || patch.touches(rows.row(index))) {
          judge(index);
        }
      }
      return;
    }
    CellSearch search = finder().search();
    search.prepareToScan(rows.from(), rows.count());
    int end = rows.from() + rows.count();
    for (int word = rows.from() / Long.SIZE; word * Long.SIZE < end; word++) {
      for (long bits = changes.changedRows(word) | patch.changedRows(word);
          bits != 0;
          bits &= bits - 1) {
        int row = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
        if (row >= rows.from() && row < end) {
          judgeChanged(row - rows.from(), search.lastUnwritten(row), cutoff);
        }
      }
    }
  }

  /**
   * Deals with the stored states that are too late for the read, or may have expired. A row that
   * gains a change meanwhile is judged twice, to the same effect.
   */
  private void judgeUnchanged(long cutoff) {
    Block.Versions versions = block.versions();
    long upTo = visibility.upTo();
    boolean allCommitted = block.maxCommit() <= visibility.commit();
    boolean cutoffDecides = !visibility.lifetimes().row().hasChanged();
    if (allCommitted && block.layers().isEmpty() && (cutoffDecides || cutoff < 0)) {
      hideOutside(cutoff, upTo);
      return;
    }
    for (int index = 0, count = rows.count(); index < count; index++) {
      int row = rows.row(index);
      long timestamp = versions.timestamp(row);
      boolean hidden =
          timestamp > upTo || (!allCommitted && versions.commit(row) > visibility.commit());
      if ((!hidden && timestamp > cutoff) || changes.touches(row) || patch.touches(row)) {
        continue;
      }
      if (hidden ? versions.columnsSet(row) != null : cutoffDecides) {
        setAbsent(index, true);
      } else {
        judge(index);
      }
    }
  }

  /** For simple rows. It has no branch on a row, as those could not be predicted. */
  private void hideOutside(long cutoff, long upTo) {
    Block.Versions versions = block.versions();
    boolean[] flags = absent == null ? new boolean[rows.count()] : absent;
    boolean any = false;
    for (int index = 0; index < flags.length; index++) {
      long timestamp = versions.timestamp(rows.row(index));
      flags[index] |= Boolean.logicalOr(timestamp <= cutoff, timestamp > upTo);
      any |= flags[index];
    }
    absent = any ? flags : null;
  }

  /** Most changed rows are decided by their last change that is not too late, an upsert. */
  private void judgeChanged(int index, int lastChange, long cutoff) {
    if (lastChange != ChangeList.NONE) {
      byte[] data = changes.data();
      int start = changes.start(lastChange);
      long timestamp = Change.timestamp(data, start);
      if (Change.isPlainUpsert(data, start)
          && Change.commit(data, start) <= visibility.commit()
          && timestamp <= visibility.upTo()
          && timestamp > cutoff) {
        steps++;
        setAbsent(index, false);
        unsettle(index, data, start);
        return;
      }
    }
    judge(index);
  }

  private void judge(int index) {
    boolean exists = finder().exists(rows.row(index));
    setAbsent(index, !exists);
    CellSearch found = finder().search();
    // A back-dated change may have a cell that a later stored state lacks.
    if (!exists || (found.source == CellSearch.Source.STORED && !found.metChange)) {
      return;
    }
    unsettle(index, found.source == CellSearch.Source.CHANGE ? found.data : null, found.change);
  }

  private void unsettle(int index, byte @Nullable [] data, int change) {
    if (unsettledCount == unsettled.length) {
      int likely = Math.max(changes.count() + patch.count(), 4 * unsettledCount + 64);
      int room = Math.max(unsettledCount + 1, Math.min(rows.count(), likely));
      unsettled = Arrays.copyOf(unsettled, room);
      lastChanges = Arrays.copyOf(lastChanges, room);
      lastStarts = Arrays.copyOf(lastStarts, room);
    }
    lastChanges[unsettledCount] = data;
    lastStarts[unsettledCount] = change;
    unsettled[unsettledCount++] = index;
  }

  private void setAbsent(int index, boolean isAbsent) {
    if (absent == null && isAbsent) {
      absent = new boolean[rows.count()];
    }
    if (absent != null) {
      absent[index] = isAbsent;
    }
  }

  private VersionFinder finder() {
    if (finder == null) {
      finder = new VersionFinder(rows, visibility);
    }
    return finder;
  }

  @Override
  public boolean @Nullable [] absent() {
    return absent;
  }

  @Override
  public long steps() {
    return steps + (finder == null ? 0 : finder.search().steps);
  }

  @Override
  public Vector read(Column column, ColumnBuffer buffer) {
    if (column.isKey()) {
      return block.read(column, rows, buffer);
    }
    int id = column.id();
    long cutoff = visibility.lifetimes().cellCutoff(id, visibility.now());
    if (rows.count() == 1 && unsettledCount > 0 && cutoff < 0) {
      byte[] data = lastChanges[0];
      int cell = data == null ? -1 : Change.findCell(data, lastStarts[0], id);
      if (data != null && cell >= 0) {
        return buffer.cell(column, data, lastStarts[0], cell);
      }
    }
    ColumnPatch values;
    if (rewind != null && cutoff < block.minTimestamp()) {
      values = rewind.read(column, buffer);
    } else if (unsettledCount == 0 && cutoff < block.minTimestamp()) {
      return block.read(column, rows, buffer);
    } else {
      values = new ColumnPatch(column, block.read(column, rows, buffer), rows.count(), buffer);
    }
    if (cutoff >= block.minTimestamp()) {
      expireStored(id, cutoff, values);
    }
    correctUnsettled(id, cutoff, values);
    return values.vector();
  }

  private void expireStored(int columnId, long cutoff, ColumnPatch values) {
    Block.Versions versions = block.versions();
    boolean[] skipped = absent == null ? new boolean[rows.count()] : absent.clone();
    for (int i = 0; i < unsettledCount; i++) {
      skipped[unsettled[i]] = true;
    }
    for (int index = 0; index < rows.count(); index++) {
      int row = rows.row(index);
      if (skipped[index]) {
        continue;
      }
      long timestamp = versions.timestamp(row);
      if (timestamp <= cutoff && visibility.hasExpired(columnId, timestamp, versions.commit(row))) {
        values.setDefault(index);
      } else if (versions.columnsSet(row) == null) {
        finder().correct(row, columnId, values, index);
      }
    }
  }

  /** Most changes set the same columns, and then a row's last one has every cell, in one place. */
  private void correctUnsettled(int columnId, long cutoff, ColumnPatch values) {
    int cell = 0;
    int direct = 0;
    for (int i = 0; i < unsettledCount; i++) {
      byte[] data = lastChanges[i];
      int start = lastStarts[i];
      if (data != null && Change.timestamp(data, start) > cutoff) {
        cell = Change.findCell(data, start, columnId, Math.max(0, cell));
        if (cell >= 0) {
          values.set(unsettled[i], data, start, cell);
          direct++;
          continue;
        }
      }
      finder().correct(rows.row(unsettled[i]), columnId, values, unsettled[i]);
    }
    if (direct > 0 && isChanged()) {
      steps += direct;
    }
  }
}
