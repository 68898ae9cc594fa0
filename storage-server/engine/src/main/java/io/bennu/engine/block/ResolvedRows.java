package io.bennu.engine.block;

import io.bennu.api.ReadView;
import io.bennu.api.catalog.Column;
import io.bennu.api.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Rows of one block as one read sees them. Columns are the stored vectors, corrected at the few
 * indexes whose rows have changes or a stored state that the read must not see.
 */
public final class ResolvedRows {
  private static final int[] NONE = {};

  private final Rows rows;
  private @Nullable VersionFinder finder;
  private int[] unsettled = NONE;
  private int unsettledCount;
  private boolean @Nullable [] absent;

  public ResolvedRows(Rows rows, Visibility visibility) {
    this.rows = rows;
    Block block = rows.block();
    for (int index = 0; !block.allLive() && index < rows.count(); index++) {
      setAbsent(index, !block.isLive(rows.row(index)));
    }
    ChangeList patch = block.patch();
    if (!block.isVisible(visibility)) {
      findHidden(patch, visibility);
    }
    if (rows.changes().count() > 0 || patch.count() > 0) {
      findChanged(patch);
    }
    if (unsettledCount > 0) {
      finder = new VersionFinder(rows, visibility);
      for (int i = 0; i < unsettledCount; i++) {
        setAbsent(unsettled[i], !finder.exists(rows.row(unsettled[i])));
      }
    }
  }

  private void findChanged(ChangeList patch) {
    ChangeList changes = rows.changes();
    if (rows.numbers() != null) {
      for (int index = 0; index < rows.count(); index++) {
        if (changes.touches(rows.row(index)) || patch.touches(rows.row(index))) {
          addUnsettled(index);
        }
      }
      return;
    }
    int end = rows.from() + rows.count();
    for (int word = rows.from() / Long.SIZE; word * Long.SIZE < end; word++) {
      for (long bits = changes.changedRows(word) | patch.changedRows(word);
          bits != 0;
          bits &= bits - 1) {
        int row = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
        if (row >= rows.from() && row < end) {
          addUnsettled(row - rows.from());
        }
      }
    }
  }

  /** Deals with the rows that have no changes, and a stored state that the read must not see. */
  private void findHidden(ChangeList patch, Visibility visibility) {
    Block.Versions versions = rows.block().versions();
    long before = visibility.before();
    boolean allCommitted =
        rows.block().isVisible(new Visibility(visibility.commit(), ReadView.UNBOUNDED));
    for (int index = 0, count = rows.count(); index < count; index++) {
      int row = rows.row(index);
      boolean hidden = versions.timestamp(row) >= before
          || (!allCommitted && versions.commit(row) > visibility.commit());
      if (hidden && !rows.changes().touches(row) && !patch.touches(row)) {
        if (versions.columnsSet(row) == null) {
          addUnsettled(index);
        } else {
          setAbsent(index, true);
        }
      }
    }
  }

  private void addUnsettled(int index) {
    if (unsettledCount == unsettled.length) {
      unsettled = Arrays.copyOf(unsettled, Math.min(rows.count(), 4 * unsettledCount + 64));
    }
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

  public Rows rows() {
    return rows;
  }

  /** True at the index of each row that does not exist for this read, or null if all do. */
  public boolean @Nullable [] absent() {
    return absent;
  }

  public Vector read(Column column, ColumnBuffer buffer) {
    Vector stored = rows.block().read(column, rows, buffer);
    if (finder == null || column.isKey()) {
      return stored;
    }
    ColumnPatch values = new ColumnPatch(column, stored, rows.count(), buffer);
    for (int i = 0; i < unsettledCount; i++) {
      finder.correct(rows.row(unsettled[i]), column.id(), values, unsettled[i]);
    }
    return values.vector();
  }

  /** See {@link VersionFinder#steps}. */
  public long steps() {
    return finder == null ? 0 : finder.steps();
  }
}
