package io.bennu.api;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rows of one table that change in the same way. The store keeps no reference to them.
 *
 * @param tableVersion the version that the table must be at, or {@link #ANY_VERSION}
 * @param columnIds the table's key columns in key order, then any others, each once
 * @param rows one vector per column id, of that column's type, with no selection
 * @param readAt the open snapshot that the rows were worked out from: the commit conflicts if any
 *     of them was written after it. Null for a blind write.
 * @param via the views that the table was reached through, which must be at these versions
 * @param dynamic the {@link Column#isDynamic dynamic} columns among the ids. NULL deletes such a
 *     cell. One that the table has declared meanwhile is written to that column.
 */
public record Write(
    long tableId,
    int tableVersion,
    Kind kind,
    List<Integer> columnIds,
    Batch rows,
    @Nullable Snapshot readAt,
    List<ObjectVersion> via,
    List<Column> dynamic) {
  /**
   * For rows whose statement has already succeeded: they need only their columns to still exist.
   */
  public static final int ANY_VERSION = 0;

  /** Of declared columns only. */
  public Write(
      long tableId,
      int tableVersion,
      Kind kind,
      List<Integer> columnIds,
      Batch rows,
      @Nullable Snapshot readAt,
      List<ObjectVersion> via) {
    this(tableId, tableVersion, kind, columnIds, rows, readAt, via, List.of());
  }

  /** A write to the table itself. */
  public Write(
      long tableId,
      int tableVersion,
      Kind kind,
      List<Integer> columnIds,
      Batch rows,
      @Nullable Snapshot readAt) {
    this(tableId, tableVersion, kind, columnIds, rows, readAt, List.of());
  }

  /** The same write of other columns. */
  public Write with(List<Integer> otherIds, Batch otherRows, List<Column> otherDynamic) {
    return new Write(tableId, tableVersion, kind, otherIds, otherRows, readAt, via, otherDynamic);
  }

  /** Gives copies of it in order, each with at most so many rows and about so many bytes. */
  public void forEachSlice(int maxRows, int maxBytes, Consumer<Write> action) {
    for (int from = 0; from < rows.size(); ) {
      int count = Math.min(maxRows, rows.size() - from);
      int[] positions = IntStream.range(from, from + count).toArray();
      while (count > 1 && rows.select(positions, count).byteSize() > maxBytes) {
        count /= 2;
      }
      BatchBuilder slice = BatchBuilder.like(rows, count);
      slice.append(rows.select(positions, count));
      action.accept(with(columnIds, slice.batch(), dynamic));
      from += count;
    }
  }

  /** What happens to each row. */
  public enum Kind {
    /** Sets the given columns and the row's marker. */
    UPSERT,
    /** An upsert that fails the commit if the row exists, or is inserted twice in the commit. */
    INSERT,
    /** Removes the row. Only key columns are given. */
    DELETE,
    /** Writes nothing, but conflicts like any write with a snapshot. Only key columns are given. */
    LOCK;

    public boolean keyOnly() {
      return this == DELETE || this == LOCK;
    }
  }
}
