package io.bennu.engine.block;

import io.bennu.api.catalog.Column;
import io.bennu.api.plan.PseudoColumns;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Rows of one block as one read sees them. Columns are the stored vectors, corrected where rows
 * have changes, have expired, or are read as they once were.
 */
public final class ResolvedRows {
  private final Rows rows;
  private final Visibility visibility;
  private final Resolver resolution;

  public ResolvedRows(Rows rows, Visibility visibility) {
    this.rows = rows;
    this.visibility = visibility;
    Overlay overlay = Overlay.of(rows, visibility);
    this.resolution = overlay != null ? overlay : new Resolution(rows, visibility);
  }

  public Rows rows() {
    return rows;
  }

  /**
   * True at the index of each row that does not exist for this read, or null if all do. To read
   * only.
   */
  public boolean @Nullable [] absent() {
    return resolution.absent();
  }

  /**
   * A declared column, a write time, or the row's timestamp. Values of absent rows mean nothing.
   */
  public Vector read(Column column, ColumnBuffer buffer) {
    if (column.id() < 0) {
      return writeTimes(
          PseudoColumns.isWriteTime(column)
              ? PseudoColumns.writtenId(column)
              : VersionFinder.MARKER,
          buffer);
    }
    return resolution.read(column, buffer);
  }

  /**
   * The timestamp of each row's cell, NULL where the column has its default. For
   * {@link VersionFinder#MARKER}, that of the row's last upsert.
   */
  private LongVector writeTimes(int columnId, ColumnBuffer buffer) {
    long[] times = buffer.longs(rows.count());
    boolean[] nulls = buffer.nulls(rows.count());
    boolean[] absent = absent();
    VersionFinder finder = new VersionFinder(rows, visibility);
    Block.Versions stamps = rows.block().versions();
    Patch patch = rows.block().patches();
    boolean mortal = visibility.lifetimes().cellsExpire();
    boolean anyNull = false;
    for (int index = 0; index < rows.count(); index++) {
      int row = rows.row(index);
      int[] set = mortal || rows.changes().touches(row) || patch.touches(row)
          ? null
          : stamps.columnsSet(row);
      if (set == null) {
        times[index] = absent != null && absent[index] ? 0 : finder.writeTime(row, columnId);
      } else {
        boolean isSet = columnId == VersionFinder.MARKER || Arrays.binarySearch(set, columnId) >= 0;
        times[index] = isSet ? stamps.timestamp(row) : VersionFinder.NO_VERSION;
      }
      nulls[index] = times[index] == VersionFinder.NO_VERSION;
      anyNull |= nulls[index];
    }
    return new LongVector(times, anyNull ? nulls : null);
  }

  /** How many changes it has looked at that a compaction would have spared it. */
  public long steps() {
    return resolution.steps();
  }
}
