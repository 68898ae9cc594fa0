package io.bennu.cluster.write;

import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.cluster.row.CellEncoder;
import io.bennu.cluster.row.CellFormat;
import io.bennu.cluster.row.Layout;
import io.bennu.cluster.wire.Calls;
import io.bennu.cluster.wire.Service;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.tablet.KeyedWrite;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * All that a transaction does to some rows of one table, as cells. A transaction can store a row
 * only once.
 */
public final class TableCells {
  /** Dates the rows of a write. */
  public interface Dates {
    /** {@link io.bennu.api.Commit#CLOCK} for the time of the commit, which is not known yet. */
    long of(KeyedWrite write, int row);
  }

  private static final int REQUEST_BYTES = 2 << 20;

  /** Below the largest request that HBase takes by default. */
  private static final int MAX_ROW_BYTES = 200 << 20;

  private record Change(Key key, int ordinal, KeyedWrite write, int row) {}

  private final Layout layout;
  private final List<Key> keys = new ArrayList<>();
  private final ByteWriter rows = new ByteWriter(256);

  /** Where each row starts in {@link #rows}, and then where the last one ends. */
  private final int[] starts;

  /**
   * The writes are upserts, inserts and deletes, in their order. They are numbered from the ordinal
   * on.
   */
  public TableCells(Layout layout, List<KeyedWrite> writes, long firstOrdinal, Dates dates) {
    this.layout = layout;
    List<Change> changes = new ArrayList<>();
    for (KeyedWrite write : writes) {
      for (int row = 0; row < write.rows().size(); row++) {
        changes.add(new Change(
            KeySearch.keyAt(write.keys(), row), (int) firstOrdinal + changes.size(), write, row));
      }
    }
    if (firstOrdinal + changes.size() > Integer.MAX_VALUE) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "One commit writes more than %d rows of %s, the limit on HBase. Commit them in parts."
              .formatted(Integer.MAX_VALUE, name()));
    }
    changes.sort(Comparator.comparing(Change::key));
    this.starts = new int[changes.size() + 1];
    CellEncoder encoder = new CellEncoder(layout);
    for (int next = 0; next < changes.size(); ) {
      Key key = changes.get(next).key;
      encoder.beginRow();
      for (; next < changes.size() && changes.get(next).key.equals(key); next++) {
        Change change = changes.get(next);
        encoder.add(change.ordinal, change.write, change.row, dates.of(change.write, change.row));
      }
      addRow(key, encoder);
    }
  }

  private void addRow(Key key, CellEncoder encoder) {
    if (key.bytes().length > CellFormat.MAX_KEY_BYTES) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "A key of %s takes %d bytes, and the limit on HBase is %d. Use a shorter key, such as a hash."
              .formatted(name(), key.bytes().length, CellFormat.MAX_KEY_BYTES));
    }
    int start = rows.size();
    rows.putBytes(key.bytes());
    for (int family = 0; family < layout.families().size(); family++) {
      ByteWriter cell = encoder.cell(family);
      rows.putCount(cell.size());
      rows.put(cell.array(), 0, cell.size());
    }
    if (rows.size() - start > MAX_ROW_BYTES) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "One commit writes more than %d MB to one row of %s, the limit on HBase. Commit its values apart."
              .formatted(MAX_ROW_BYTES >> 20, name()));
    }
    keys.add(key);
    starts[keys.size()] = rows.size();
  }

  private String name() {
    return layout.definition().current().name().inMessage();
  }

  /** Stored keys, ascending and distinct. */
  public List<Key> keys() {
    return keys;
  }

  /** Adds steps that together store the cells, and may run in any order or at once. */
  public void addSteps(Calls calls, long transaction, boolean force, List<Runnable> steps) {
    List<Key> regions = keys.size() > 1 ? calls.regions().starts(layout.table()) : List.of();
    int region = 0;
    for (int from = 0; from < keys.size(); ) {
      while (region < regions.size() && regions.get(region).compareTo(keys.get(from)) <= 0) {
        region++;
      }
      Key end = region < regions.size() ? regions.get(region) : Key.MAX;
      int first = from++;
      while (from < keys.size()
          && keys.get(from).compareTo(end) < 0
          && starts[from + 1] - starts[first] <= REQUEST_BYTES) {
        from++;
      }
      int to = from;
      steps.add(() -> store(calls, transaction, force, first, to));
    }
  }

  private void store(Calls calls, long transaction, boolean force, int from, int to) {
    for (int next = from; next < to; ) {
      int start = starts[next];
      next += calls
          .call(layout.table(), keys.get(next).bytes(), Service.WRITE, out -> {
            out.putLong(transaction);
            out.putBoolean(force);
            out.putCount(layout.families().size());
            layout.families().forEach(out::putString);
            out.put(rows.array(), start, starts[to]);
          })
          .getCount();
    }
  }
}
