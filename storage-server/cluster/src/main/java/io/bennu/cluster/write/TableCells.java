package io.bennu.cluster.write;

import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.vector.BytesVector;
import io.bennu.cluster.row.CellEncoder;
import io.bennu.cluster.row.CellFormat;
import io.bennu.cluster.row.Layout;
import io.bennu.cluster.wire.Calls;
import io.bennu.cluster.wire.Service;
import io.bennu.engine.block.ChangeList;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.Version;
import io.bennu.engine.commit.CommitClock;
import io.bennu.engine.tablet.KeyedWrite;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * All that a transaction does to some rows of one table, as cells. A transaction can store a row
 * only once, unless that is a companion's.
 */
public final class TableCells {
  /** Dates the rows of a write. */
  public interface Dates {
    /** {@link io.bennu.api.Commit#CLOCK} for the time of the commit, which is not known yet. */
    long of(KeyedWrite write, int row);
  }

  /** In place of a transaction: each row's cells have an id of their own. */
  public static final long SETTLED = 0;

  /**
   * A copied cell's id lies this far below its commit number: an hour. So it is below every id that
   * a front may have in stock, and the row's later transactions come after it.
   */
  private static final long COPIED_ID_LAG = CommitClock.lastCommitAt(3_600_000);

  private static final int REQUEST_BYTES = 2 << 20;

  /** Below the largest request that HBase takes by default. */
  private static final int MAX_ROW_BYTES = 200 << 20;

  private record Change(Key key, int ordinal, KeyedWrite write, int row) {}

  private record Copied(Key key, Version version) {}

  private final Layout layout;

  /** A FLASHBACK may write a dynamic cell both for its row's sake and for its own. */
  private final boolean adding;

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
    this.adding = firstOrdinal > 0 && layout.definition().owner() != null;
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

  /** The cells of rows that another database has committed, to be stored as {@link #SETTLED}. */
  public TableCells(Layout layout, BytesVector rowKeys, ChangeList versions) {
    this.layout = layout;
    this.adding = false;
    List<Copied> copied = new ArrayList<>();
    for (int index = 0; index < versions.count(); index++) {
      Version version = new Version(versions.data(), versions.start(index));
      copied.add(new Copied(KeySearch.keyAt(rowKeys, versions.row(index)), version));
    }
    Comparator<Copied> order =
        Comparator.comparing(Copied::key).thenComparingLong(each -> each.version.commit());
    copied.sort(order);
    this.starts = new int[copied.size() + 1];
    CellEncoder encoder = new CellEncoder(layout);
    for (int next = 0; next < copied.size(); ) {
      Copied first = copied.get(next);
      encoder.beginRow(first.version.commit());
      for (int ordinal = 0;
          next < copied.size() && order.compare(first, copied.get(next)) == 0;
          ordinal++) {
        encoder.add(ordinal, copied.get(next++).version);
      }
      rows.putLong(first.version.commit() - COPIED_ID_LAG);
      addRow(first.key, encoder);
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

  /** Stored keys, ascending, and distinct in a transaction. */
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
            out.putBoolean(adding);
            out.putCount(layout.families().size());
            layout.families().forEach(out::putString);
            out.put(rows.array(), start, starts[to]);
          })
          .getCount();
    }
  }
}
