package io.bennu.exec.hash;

import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import io.bennu.exec.batch.Gather;
import io.bennu.exec.batch.Runs;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Numbers distinct keys of one or more columns from 0. NULL is a value like any other.
 *
 * <p>Each column's values are numbered apart, which costs a dictionary one lookup for each entry.
 * Then the pair of the key so far and the next column's id is numbered, as one long.
 */
public final class KeyTable {
  private final ValueIds[] columns;
  private final PairIds[] pairs;

  public KeyTable(List<DataType> types) {
    columns = new ValueIds[types.size()];
    pairs = new PairIds[types.size() - 1];
    Arrays.setAll(columns, i -> types.get(i).storedAsLong() ? new LongIds() : new BytesIds());
    Arrays.setAll(pairs, i -> new PairIds());
  }

  public int size() {
    return sizeUpTo(pairs.length);
  }

  /** How many distinct keys the columns up to this one have. */
  private int sizeUpTo(int column) {
    return column == 0 ? columns[0].size : pairs[column - 1].size();
  }

  public long byteSize() {
    long bytes = columns[0].byteSize();
    for (int i = 0; i < pairs.length; i++) {
      bytes += pairs[i].byteSize() + columns[i + 1].byteSize();
    }
    return bytes;
  }

  /** Reads keys by id. Any thread may use it, until a key is added. */
  public interface Keys {
    /** The keys with ids from {@code from} up to {@code to}, in columns that load lazily. */
    Batch slice(int from, int to);
  }

  public Keys keys() {
    Vector[] values = Stream.of(columns).map(ValueIds::values).toArray(Vector[]::new);
    return (from, to) -> Batch.lazy(columns.length, to - from, column -> {
      int[] ids = new int[to - from];
      Arrays.setAll(ids, i -> from + i);
      for (int level = pairs.length; level >= Math.max(column, 1); level--) {
        long[] paired = pairs[level - 1].pairs();
        int shift = level == column ? 0 : Integer.SIZE;
        for (int i = 0; i < ids.length; i++) {
          ids[i] = (int) (paired[ids[i]] >>> shift);
        }
      }
      return new Gather().pick(values[column], ids, ids.length);
    });
  }

  /** Adds another table's keys, and returns the id here of each id there. */
  public int[] addAll(KeyTable other) {
    int[] mapped = new int[other.size()];
    Keys keys = other.keys();
    Lookup lookup = new Lookup(true);
    for (int from = 0; from < mapped.length; from += Batch.MAX_ROWS) {
      Batch slice = keys.slice(from, Math.min(from + Batch.MAX_ROWS, mapped.length));
      System.arraycopy(lookup.ids(slice), 0, mapped, from, slice.rowCount());
    }
    return mapped;
  }

  /** One thread's way in. Several may look up at once, if none adds. */
  public final class Lookup {
    private final boolean add;
    private final Runs runs = new Runs();
    private final CodeCombinations combinations = new CodeCombinations();
    private int[] ids = Buffers.NO_INTS;
    private int[] nextIds = Buffers.NO_INTS;
    private int[] present = Buffers.NO_INTS;
    private int[] scratch = Buffers.NO_INTS;
    private long[] paired = Buffers.NO_LONGS;

    /** An unknown key gets a new id if {@code add}, and else a negative one. */
    public Lookup(boolean add) {
      this.add = add;
    }

    /** The id of each row's key, at the row's position. Valid until the next call. */
    public int[] ids(Batch keys) {
      ids = Buffers.fit(ids, keys.size());
      if (runs.find(keys)) {
        lookUp(keys.select(runs.heads(), runs.count()));
        runs.spread(ids);
        return ids;
      }
      Batch examples = columns.length > 1 ? combinations.examples(keys) : null;
      lookUp(examples == null ? keys : examples);
      if (examples != null) {
        combinations.spread(keys, ids);
      }
      return ids;
    }

    private void lookUp(Batch keys) {
      scratch = Buffers.fit(scratch, keys.rowCount());
      lookUpColumn(0, keys, ids);
      for (int column = 1; column < columns.length; column++) {
        nextIds = Buffers.fit(nextIds, keys.size());
        lookUpColumn(column, keys, nextIds);
        if (add) {
          pairs[column - 1].prepare(sizeUpTo(column - 1), columns[column].size, keys.rowCount());
        }
        paired = Buffers.fit(paired, keys.size());
        pairs[column - 1].lookUp(keys, ids, nextIds, add, paired, scratch);
      }
    }

    private void lookUpColumn(int column, Batch keys, int[] out) {
      Vector vector = keys.column(column);
      Batch valued = keys;
      if (vector.nulls() != null) {
        present = Buffers.fit(present, keys.rowCount());
        valued = Batches.withoutNulls(keys, vector, present);
        if (valued.rowCount() < keys.rowCount()) {
          Arrays.fill(out, 0, keys.size(), columns[column].nullId(add));
        }
      }
      columns[column].lookUp(
          vector, Batches.positions(valued), valued.rowCount(), add, out, scratch);
    }
  }
}
