package io.bennu.jdbc.buffer;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Snapshot;
import io.bennu.api.Write;
import io.bennu.api.catalog.Index;
import io.bennu.api.key.Key;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.exec.batch.Batches;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The entries that one index would have for the rows that a transaction has written. They serve its
 * reads and are never committed. Each read first adds those of the rows written since the last.
 */
public final class OwnEntries {
  /** Works out entries. Its batches of rows have its {@link #columns}. */
  public interface Source {
    Index index();

    /** The table's key, and then the other columns that entries depend on. */
    RowLayout columns();

    /** The places of the table's key among the storage's columns. */
    List<Integer> rowKey();

    /** Gives the entries of those rows that have one, or returns false if an expression fails. */
    boolean entries(Batch rows, Consumer<Batch> out);
  }

  private final TableWrites table;
  private final Index index;
  private final TableWrites entries;
  private final RowLayout layout;

  /** Each written row's entry, if it has one. */
  private final Map<Key, RowWrite> entryOfRow = new HashMap<>();

  /** The rows whose entries depend on stored cells that others may change without a conflict. */
  private final Set<Key> unsettled = new HashSet<>();

  private @Nullable Snapshot settledAt;
  private long followed;
  private long heldBytes;
  private boolean usable = true;

  OwnEntries(TableWrites table, Index index) {
    this.table = table;
    this.index = index;
    entries = new TableWrites(index.storage(), false);
    layout = new RowLayout(index.storage(), index.storage().columns(), List.of(), List.of());
  }

  /** The keys of the entries' rows, given the {@link Source#rowKey}. */
  public static Batch rowKeys(Batch entries, List<Integer> rowKey) {
    return Batches.withColumns(entries, rowKey.size(), part -> entries.column(rowKey.get(part)));
  }

  boolean isOf(Index other) {
    return index.version() == other.version();
  }

  /** How many of the table's writes it has taken in. */
  long followed() {
    return followed;
  }

  long byteSize() {
    return entries.byteSize() + heldBytes;
  }

  /**
   * Catches up with all of the table's writes. Returns null, from then on, if the index cannot hold
   * them: two have one unique value, or an expression fails. After a failure it must be dropped.
   *
   * @param reader gives rows as the transaction sees them
   */
  OwnWrites.@Nullable Layer follow(
      OwnWrites.Layer rows, Snapshot snapshot, Source source, RowReader reader) {
    if (usable && (followed < rows.count() || (snapshot != settledAt && !unsettled.isEmpty()))) {
      Set<Key> changed = table.keysFrom(followed);
      if (snapshot != settledAt) {
        changed.addAll(unsettled);
      }
      followed = rows.count();
      settledAt = snapshot;
      BatchBuilder made = layout.newRows(changed.size());
      complete(changed, source.columns(), reader, whole -> {
        usable = usable && source.entries(whole, made::append);
      });
      usable = usable && replace(changed, made.batch(), source.rowKey());
    }
    return usable ? new OwnWrites.Layer(entries, entries.rowCount(), rows, source.rowKey()) : null;
  }

  /** Gives each row that is not deleted, and reads those of which the writes tell too little. */
  private void complete(Set<Key> keys, RowLayout columns, RowReader reader, Consumer<Batch> out) {
    BatchBuilder known = columns.newRows(1);
    BatchBuilder partial = columns.newRows(1);
    for (Key key : keys) {
      RowWrite write = requireNonNull(table.find(key));
      boolean whole = write.decides(columns.columns());
      if (whole || write.guarded) {
        unsettled.remove(key);
      } else {
        unsettled.add(key);
      }
      if (!write.isDelete()) {
        write.appendRow(columns.columns(), whole ? known : partial, null, 0);
      }
      if (known.rowCount() == Batch.MAX_ROWS) {
        out.accept(known.batch());
        known.truncate(0);
      }
    }
    if (known.rowCount() > 0) {
      out.accept(known.batch());
    }
    reader.read(partial.batch(), rows -> {
      holdGuarded(rows, columns);
      out.accept(rows);
    });
  }

  /**
   * Reading every updated row again for each statement would be quadratic. So the table goes on
   * showing the cells that their entries were made from.
   */
  private void holdGuarded(Batch rows, RowLayout columns) {
    Segment read = null;
    for (int i = 0; i < rows.rowCount(); i++) {
      int position = rows.position(i);
      RowWrite write = requireNonNull(table.find(table.key(rows, position)));
      if (write.guarded) {
        read = read == null ? new Segment(columns, Write.Kind.UPSERT, null, 1, 0) : read;
        write.hold(read, read.rows().rowCount());
        read.rows().append(rows.select(new int[] {position}, 1));
      }
    }
    heldBytes += read == null ? 0 : read.valueBytes() + read.overheadThrough;
  }

  /** Gives the changed rows the entries that were made, and no others. */
  private boolean replace(Set<Key> changed, Batch made, List<Integer> rowKey) {
    Batch rowKeys = rowKeys(made, rowKey);
    Map<Key, Integer> added = new HashMap<>();
    for (int row = 0; row < made.size(); row++) {
      added.put(table.key(rowKeys, row), row);
    }
    for (Key key : changed) {
      RowWrite old = entryOfRow.get(key);
      Integer row = added.get(key);
      if (old != null && row != null && old.wrote(made, row)) {
        added.remove(key);
      } else if (old != null) {
        old.appendRow(layout.columns(), entries.rows(layout, Write.Kind.DELETE, null, 1), null, 0);
        entryOfRow.remove(key);
      }
    }
    for (Map.Entry<Key, Integer> row : added.entrySet()) {
      Key key = entries.key(made, row.getValue());
      if (entries.lastWrite(key) == Write.Kind.UPSERT) {
        return false;
      }
      entries
          .rows(layout, Write.Kind.UPSERT, null, 1)
          .append(made.select(new int[] {row.getValue()}, 1));
      entryOfRow.put(row.getKey(), requireNonNull(entries.find(key)));
    }
    return true;
  }
}
