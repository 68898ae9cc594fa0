package io.bennu.engine.block;

import static io.bennu.engine.block.ChangeList.NONE;

import io.bennu.api.catalog.Column;
import io.bennu.api.vector.Vector;
import io.bennu.exec.expiry.Lifetimes;
import org.jspecify.annotations.Nullable;

/**
 * The usual case of a read: it sees the stored states, nothing has expired, and a later change
 * always wins. Changes are then laid over the columns that they set, and cost the others nothing.
 */
final class Overlay implements Resolver {
  private static final int REPLAYED_PER_ROW = 3;

  private final Rows rows;
  private final long commit;
  private final Patch patch;
  private final ChangeList unwritten;
  private @Nullable ChangeList written;
  private @Nullable ChangedRows inPatch;
  private @Nullable ChangedRows inUnwritten;
  private boolean @Nullable [] absent;

  /** Whether a row was written after its delete, and so has lost the cells of every column. */
  private boolean anyRevived;

  private long steps;

  private Overlay(Rows rows, long commit, Patch patch, ChangeList unwritten) {
    this.rows = rows;
    this.commit = commit;
    this.patch = patch;
    this.unwritten = unwritten;
    for (int index = 0; !rows.block().allLive() && index < rows.count(); index++) {
      setAbsent(index, !rows.block().isLive(rows.row(index)));
    }
    if (patch.count() > 0 && (absent != null || patch.summary().mayHave(Change.DELETES))) {
      judge(written());
    }
    if (unwritten.count() > 0 && (absent != null || unwritten.summary().mayHave(Change.DELETES))) {
      judge(unwritten);
    }
  }

  /** Null unless this is the usual case. */
  static @Nullable Overlay of(Rows rows, Visibility read) {
    if (!rows.block().isVisible(rows, read)) {
      return null;
    }
    Patch patch = rows.block().patches();
    ChangeList unwritten = rows.changes();
    boolean single = rows.count() == 1;
    if (patch.summary().isTooLateFor(read) || (single && !patch.touches(rows.row(0)))) {
      patch = Patch.NONE;
    }
    if (unwritten.summary().isTooLateFor(read) || (single && !unwritten.touches(rows.row(0)))) {
      unwritten = ChangeList.EMPTY;
    }
    boolean usual = patch.summary().isInOrderFor(read)
        && unwritten.summary().isInOrderFor(read)
        && !mayHaveExpired(rows.block(), patch.summary(), unwritten.summary(), read);
    return usual ? new Overlay(rows, read.commit(), patch, unwritten) : null;
  }

  /** Also true if a row may have lapsed between two of its versions. */
  private static boolean mayHaveExpired(
      Block block, ChangeSummary patch, ChangeSummary unwritten, Visibility read) {
    Lifetimes lifetimes = read.lifetimes();
    if (!lifetimes.areSet()) {
      return false;
    }
    long first =
        Math.min(block.minTimestamp(), Math.min(patch.minTimestamp(), unwritten.minTimestamp()));
    long last = Math.max(read.now(), Math.max(patch.maxTimestamp(), unwritten.maxTimestamp()));
    return lifetimes.cellsExpire() || lifetimes.row().cutoff(last) >= first;
  }

  /** Held, so that no column has to read it again. */
  private ChangeList written() {
    if (written == null) {
      written = Patch.changesOf(rows);
    }
    return written;
  }

  private ChangedRows inPatch() {
    if (inPatch == null) {
      inPatch = new ChangedRows(rows, written(), commit);
    }
    return inPatch;
  }

  private ChangedRows inUnwritten() {
    if (inUnwritten == null) {
      inUnwritten = new ChangedRows(rows, unwritten, commit);
    }
    return inUnwritten;
  }

  /** Only a row that is absent so far, or has had a delete, can come or go. */
  private void judge(ChangeList list) {
    for (int index = ChangedRows.next(rows, list, 0);
        index < rows.count();
        index = ChangedRows.next(rows, list, index + 1)) {
      int row = rows.row(index);
      boolean wasAbsent = absent != null && absent[index];
      int last = wasAbsent || list.deletes(row) ? ChangedRows.lastBy(list, row, commit) : NONE;
      if (last != NONE) {
        boolean deleted = Change.isDelete(list.data(), list.start(last));
        anyRevived |=
            !deleted && (wasAbsent || list.deciding(last, ChangeList.NO_COLUMN, commit) != NONE);
        setAbsent(index, deleted);
        steps++;
      }
    }
  }

  private void setAbsent(int index, boolean isAbsent) {
    if (absent == null && isAbsent) {
      absent = new boolean[rows.count()];
    }
    if (absent != null) {
      absent[index] = isAbsent;
    }
  }

  @Override
  public boolean @Nullable [] absent() {
    return absent;
  }

  @Override
  public long steps() {
    return steps;
  }

  @Override
  public Vector read(Column column, ColumnBuffer buffer) {
    int effects = Change.effectOn(column.id()) | (anyRevived ? Change.DELETES : 0);
    boolean patched = patch.summary().mayHave(effects);
    boolean changed = unwritten.summary().mayHave(effects);
    if (column.isKey() || !(patched || changed || anyRevived)) {
      return rows.block().read(column, rows, buffer);
    } else if (rows.count() == 1) {
      Vector cell = changed ? cellIn(unwritten, column, buffer) : null;
      cell = cell == null && patched ? cellIn(written(), column, buffer) : cell;
      return cell != null ? cell : storedCell(column, buffer);
    }
    FoldedSlot slot = rows.block() instanceof Group group ? group.foldedSlot(column) : null;
    FoldedPage cached = slot == null ? null : slot.find(patch, unwritten, rows.isMost());
    FoldedPage folded = cached != null && cached.commit() <= commit ? cached : null;
    int outstanding = unwritten.count() + (folded == null ? patch.count() : -folded.changes());
    if (folded != null && (outstanding <= 0 || !changed)) {
      return folded.page().read(rows, buffer);
    }
    long before = steps;
    Vector vector = folded == null
        ? overStored(column, patched, changed, buffer)
        : overFolded(column, folded, buffer);
    // An old snapshot leaves a later page in place.
    if (slot != null
        && (cached == null || folded != null)
        && slot.isEarned(column, rows, steps - before, outstanding, buffer.admission())) {
      FoldedPage next =
          FoldedPage.of(Rows.all(rows.block(), unwritten), patch, column, commit, folded);
      if (next != null) {
        slot.keep(next);
      }
    }
    return vector;
  }

  private Vector overStored(Column column, boolean patched, boolean changed, ColumnBuffer buffer) {
    ColumnPatch values =
        new ColumnPatch(column, rows.block().read(column, rows, buffer), rows.count(), buffer);
    if (anyRevived) {
      values.resetDeleted(rows);
    }
    if (patched) {
      steps += rows.isMost() && isQuickToReplay(patch.count())
          ? replay(written(), 0, values)
          : inPatch().overwrite(column.id(), values);
    }
    if (changed) {
      steps += rows.isMost() && isQuickToReplay(unwritten.count())
          ? replay(unwritten, 0, values)
          : inUnwritten().overwrite(column.id(), values);
    }
    return values.vector();
  }

  private Vector overFolded(Column column, FoldedPage folded, ColumnBuffer buffer) {
    ColumnPatch values =
        new ColumnPatch(column, folded.page().read(rows, buffer), rows.count(), buffer);
    steps += isQuickToReplay(unwritten.count() - folded.changes())
        ? replay(unwritten, folded.changes(), values)
        : inUnwritten().overwrite(column.id(), values);
    return values.vector();
  }

  /** Whether going through changes as they lie is quicker than seeking each row's last. */
  private boolean isQuickToReplay(int changes) {
    return rows.numbers() == null && changes <= REPLAYED_PER_ROW * rows.count();
  }

  /** Returns how many changes it looked at. */
  private int replay(ChangeList list, int first, ColumnPatch values) {
    int end = list.count();
    values.replay(list, first, end, rows.from(), commit);
    return end - first;
  }

  /** The value of the only row, if these changes decide it. No page is read. */
  private @Nullable Vector cellIn(ChangeList list, Column column, ColumnBuffer buffer) {
    int index = list.deciding(list.last(rows.row(0)), column.id(), commit);
    if (index == NONE) {
      return null;
    }
    steps = Math.max(steps, 1);
    int cell = Change.findCell(list.data(), list.start(index), column.id());
    return cell < 0
        ? buffer.defaults(column, 1)
        : buffer.cell(column, list.data(), list.start(index), cell);
  }

  private Vector storedCell(Column column, ColumnBuffer buffer) {
    return rows.block().isLive(rows.row(0))
        ? rows.block().read(column, rows, buffer)
        : buffer.defaults(column, 1);
  }
}
