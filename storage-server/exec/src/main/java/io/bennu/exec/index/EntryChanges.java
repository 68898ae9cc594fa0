package io.bennu.exec.index;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Index;
import io.bennu.api.error.BennuException;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Vectors;
import io.bennu.exec.constraint.RowChanges;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * What one commit does to one index. A store deletes the {@link #removed} entries first, since
 * another row may take the same key of a unique index. Entries that stay as they were are left out.
 * Under a TTL an entry is dated by its row's last write, so that both expire together.
 */
public final class EntryChanges {
  private final Index index;
  private final IndexEntries entries;
  private final int keyParts;
  private final boolean dated;
  private final Gathered removed;
  private final Gathered added;
  private final Gathered rewritten;

  /** Rows of the index's storage, with a timestamp for each unless the commit's serves. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Entries(Batch rows, long @Nullable [] timestamps) {}

  public EntryChanges(Index index, IndexEntries entries) {
    this.index = index;
    this.entries = entries;
    this.keyParts = index.storage().key().size();
    this.dated = index.storage().options().retention().hasTtl();
    List<Column> columns = index.storage().columns();
    this.removed = new Gathered(columns.subList(0, keyParts));
    this.added = new Gathered(columns);
    this.rewritten = new Gathered(columns);
  }

  public Index index() {
    return index;
  }

  /** Follows rows that it has not been shown before. */
  public void follow(RowChanges rows) {
    RowChanges affected = dated ? rows : rows.affecting(entries.columnIds());
    try {
      compare(
          entries.of(affected.before()),
          entries.of(affected.liveAfter()),
          dated ? rows::lastWrite : null);
    } catch (BennuException e) {
      throw e.at("Index " + index.name());
    }
  }

  /**
   * Adds the entries of rows that have none yet. A column's index in the batch is its id.
   *
   * @param lastWrite by position
   */
  public void addEntriesOf(Batch rows, IntToLongFunction lastWrite) {
    try {
      added.append(entries.of(rows), dated ? lastWrite : null);
    } catch (BennuException e) {
      throw e.at("Index " + index.name());
    }
  }

  /** Removes the entries that these rows have, which are as for {@link #addEntriesOf}. */
  public void removeEntriesOf(Batch rows) {
    removed.append(entries.of(rows), null);
  }

  private void compare(Batch before, Batch after, @Nullable IntToLongFunction dates) {
    if (before.rowCount() == 0 || after.rowCount() == 0) {
      removed.append(before, null);
      added.append(after, dates);
      return;
    }
    boolean[] hadEntry = new boolean[before.size()];
    for (int row = 0; row < before.rowCount(); row++) {
      hadEntry[before.position(row)] = true;
    }
    int[] withNewKey = new int[after.rowCount()];
    int[] withNewValues = new int[after.rowCount()];
    int newKeys = 0;
    int newValues = 0;
    for (int row = 0; row < after.rowCount(); row++) {
      int position = after.position(row);
      if (!hadEntry[position] || differ(before, after, position, 0, keyParts)) {
        withNewKey[newKeys++] = position;
      } else {
        hadEntry[position] = false;
        if (dated || differ(before, after, position, keyParts, after.width())) {
          withNewValues[newValues++] = position;
        }
      }
    }
    int[] gone = new int[before.rowCount()];
    removed.append(before.select(gone, Batches.flagged(before, hadEntry, true, gone)), null);
    added.append(after.select(withNewKey, newKeys), dates);
    rewritten.append(after.select(withNewValues, newValues), dates);
  }

  private static boolean differ(Batch before, Batch after, int position, int from, int to) {
    for (int column = from; column < to; column++) {
      Vector was = before.column(column);
      Vector is = after.column(column);
      if (was.isNull(position) != is.isNull(position)
          || (!is.isNull(position) && Vectors.compare(was, position, is, position) != 0)) {
        return true;
      }
    }
    return false;
  }

  /** The keys of the entries to delete, or null if there is none. */
  public @Nullable Entries removed() {
    return removed.rows();
  }

  /** Entries under keys that their rows did not have, or null if there is none. */
  public @Nullable Entries added() {
    return added.rows();
  }

  /** Entries that keep their keys and get other values, or null if there is none. */
  public @Nullable Entries rewritten() {
    return rewritten.rows();
  }

  /** Copies of entries, which take no memory until there is one. */
  private static final class Gathered {
    private final List<Column> columns;
    private @Nullable BatchBuilder rows;
    private @Nullable LongVectorBuilder timestamps;

    Gathered(List<Column> columns) {
      this.columns = columns;
    }

    void append(Batch entries, @Nullable IntToLongFunction dates) {
      if (entries.rowCount() > 0) {
        if (rows == null) {
          rows = new BatchBuilder(columns.stream().map(Column::type).toList(), entries.rowCount());
        }
        rows.append(entries);
      }
      for (int row = 0; dates != null && row < entries.rowCount(); row++) {
        timestamps = timestamps == null ? new LongVectorBuilder(entries.rowCount()) : timestamps;
        timestamps.append(dates.applyAsLong(entries.position(row)));
      }
    }

    @Nullable
    Entries rows() {
      return rows == null
          ? null
          : new Entries(
              rows.batch(), timestamps == null ? null : timestamps.vector().values());
    }
  }
}
