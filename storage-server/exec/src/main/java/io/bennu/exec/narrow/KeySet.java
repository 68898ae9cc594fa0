package io.bennu.exec.narrow;

import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.expr.Condition;
import io.bennu.exec.hash.KeyTable;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The keys that one side of a join has, and the columns of an operator on the other side that must
 * hold one of them. A NULL in a key matches NULL. Any thread may use it.
 */
public final class KeySet {
  private final List<DataType> types;
  private final int count;
  private final KeyTable.Keys keys;
  private final boolean mustSeek;

  /** For each value of a key, the column that it is compared with, or -1. */
  private final int[] columns;

  /** By a key's value, and shared with the copies for other columns. */
  private final @Nullable ValueFilter[] filters;

  private KeySet(
      List<DataType> types,
      int count,
      KeyTable.Keys keys,
      boolean mustSeek,
      int[] columns,
      @Nullable ValueFilter[] filters) {
    this.types = types;
    this.count = count;
    this.keys = keys;
    this.mustSeek = mustSeek;
    this.columns = columns;
    this.filters = filters;
  }

  /** The keys of a table, which a scan turns into gets or ranges if that pays. */
  public static KeySet of(List<DataType> types, KeyTable table, int[] columns) {
    return new KeySet(
        types, table.size(), table.keys(), false, columns, new ValueFilter[columns.length]);
  }

  /** The keys of one batch, which may repeat. A scan turns them into gets or ranges if it can. */
  public static KeySet toSeek(List<DataType> types, Batch keys, int[] columns) {
    return new KeySet(
        types, keys.rowCount(), (from, to) -> keys, true, columns, new ValueFilter[columns.length]);
  }

  KeySet through(int[] sources) {
    int[] moved = new int[columns.length];
    for (int i = 0; i < moved.length; i++) {
      moved[i] = columns[i] < 0 ? -1 : sources[columns[i]];
    }
    return new KeySet(types, count, keys, mustSeek, moved, filters);
  }

  boolean limitsAnyColumn() {
    for (int column : columns) {
      if (column >= 0) {
        return true;
      }
    }
    return false;
  }

  public int count() {
    return count;
  }

  public boolean mustSeek() {
    return mustSeek;
  }

  /** The column for each value of a key, or -1. To read only. */
  public int[] columns() {
    return columns;
  }

  public void forEach(Consumer<Batch> action) {
    for (int from = 0; from < count; from += Batch.MAX_ROWS) {
      action.accept(keys.slice(from, Math.min(count, from + Batch.MAX_ROWS)));
    }
  }

  /** A quick test of one of a key's values, which is made when it is first wanted. */
  ValueFilter filter(int value) {
    synchronized (filters) {
      ValueFilter filter = filters[value];
      if (filter == null) {
        filter = new ValueFilter(this, value);
        filters[value] = filter;
      }
      return filter;
    }
  }

  /** A test that passes exactly the rows whose columns hold one of the keys. */
  public Condition.Factory exactTest(LongConsumer memory) {
    int[] used = IntStream.range(0, columns.length).filter(i -> columns[i] >= 0).toArray();
    KeyTable table = new KeyTable(IntStream.of(used).mapToObj(types::get).toList());
    KeyTable.Lookup adder = table.new Lookup(true);
    forEach(some -> {
      adder.ids(Batches.withColumns(some, used.length, i -> some.column(used[i])));
      memory.accept(table.byteSize());
    });
    return bindings -> {
      KeyTable.Lookup lookup = table.new Lookup(false);
      return (rows, out) -> Batches.numbered(
          rows,
          lookup.ids(Batches.withColumns(rows, used.length, i -> rows.column(columns[used[i]]))),
          true,
          out);
    };
  }
}
