package io.bennu.jdbc.buffer;

import io.bennu.api.Bisection;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.exec.run.BatchStream;
import io.bennu.exec.sort.ExternalSort;
import io.bennu.exec.spill.MemoryAccount;
import io.bennu.exec.spill.SpillFile;
import io.bennu.exec.spill.SpilledRows;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Some spilled writes in key order, on disk. An entry is a key, the write's number among those to
 * its table, and its values: for each a flag for NULL, and then a long or counted bytes.
 */
final class SortedWrites implements AutoCloseable {
  private static final List<DataType> ENTRY =
      List.of(DataType.VARBINARY, DataType.BIGINT, DataType.VARBINARY);

  private static final int CACHED_CHUNKS = 8;
  private static final int KEYS_PER_FILTER_WORD = 4;
  private static final int MAX_FILTER_WORDS = 1 << 20;

  private final SpillFile file;
  private final SpilledRows entries;
  private final List<Key> lastKeys = new ArrayList<>();
  private final @Nullable Batch[] cached = new Batch[CACHED_CHUNKS];
  private final int[] cachedNumbers = new int[CACHED_CHUNKS];

  /** A Bloom filter, which spares most keys that are not here a read. */
  private final long[] filter;

  /** Sorts the writes of the parts from a given one on. */
  SortedWrites(List<SpilledWrites.Part> parts, long firstRow, KeyCodec codec, Overflow overflow) {
    long count = parts.get(parts.size() - 1).rowsThrough() - firstRow;
    filter = new long[(int) Math.min(MAX_FILTER_WORDS, 1 + count / KEYS_PER_FILTER_WORD)];
    file = overflow.account().newFile();
    entries = new SpilledRows(file);
    try (MemoryAccount memory = overflow.newPart(() -> {})) {
      ExternalSort sort =
          new ExternalSort(memory, ENTRY, List.of(new Plan.SortKey(0, false, true)));
      for (SpilledWrites.Part part : parts) {
        part.forEach(firstRow, (rows, number) -> sort.add(encode(rows, number, codec)));
      }
      BatchStream sorted = sort.sorted();
      for (Batch batch = sorted.next(); batch != null; batch = sorted.next()) {
        append(batch);
      }
    }
  }

  private Batch encode(Batch rows, long firstNumber, KeyCodec codec) {
    BatchBuilder out = new BatchBuilder(ENTRY, rows.rowCount());
    BytesVectorBuilder keys = (BytesVectorBuilder) out.column(0);
    BytesVectorBuilder values = (BytesVectorBuilder) out.column(2);
    for (int row = 0; row < rows.rowCount(); row++) {
      ByteWriter key = keys.nextValue();
      int start = key.size();
      codec.encode(rows, rows.position(row), key);
      long hash = Bytes.hash(key.array(), start, key.size());
      filter[word(hash)] |= bits(hash);
      keys.endValue();
      ((LongVectorBuilder) out.column(1)).append(firstNumber + row);
      for (int column = 0; column < rows.width(); column++) {
        encode(rows.column(column), rows.position(row), values.nextValue());
      }
      values.endValue();
      out.endRow();
    }
    return out.batch();
  }

  private static void encode(Vector vector, int position, ByteWriter out) {
    out.putBoolean(vector.isNull(position));
    if (vector.isNull(position)) {
      return;
    } else if (vector instanceof BytesVector bytes) {
      out.putCount(bytes.end(position) - bytes.start(position));
      out.put(bytes.data(), bytes.start(position), bytes.end(position));
    } else {
      out.putLong(((LongVector) vector).values()[position]);
    }
  }

  /** Appends the row whose values {@link #forEachOf} gave. */
  static void decode(ByteReader in, BatchBuilder out, int width) {
    for (int column = 0; column < width; column++) {
      if (in.getBoolean()) {
        out.column(column).appendNull();
      } else if (out.column(column) instanceof BytesVectorBuilder bytes) {
        int length = in.getCount();
        int start = in.skip(length);
        bytes.append(in.array(), start, start + length);
      } else {
        ((LongVectorBuilder) out.column(column)).append(in.getLong());
      }
    }
    out.endRow();
  }

  private int word(long hash) {
    return (int) (((hash >>> Integer.SIZE) * filter.length) >>> Integer.SIZE);
  }

  private static long bits(long hash) {
    return 1L << hash | 1L << (hash >> 6) | 1L << (hash >> 12) | 1L << (hash >> 18);
  }

  private void append(Batch batch) {
    long before = entries.rowCount();
    entries.append(batch);
    for (int chunk = lastKeys.size(); chunk < entries.chunks().size(); chunk++) {
      lastKeys.add(keyAt(batch, batch.position((int) (entries.firstRow(chunk + 1) - 1 - before))));
    }
  }

  private static Key keyAt(Batch batch, int position) {
    BytesVector keys = (BytesVector) batch.column(0);
    return Key.copyOf(keys.data(), keys.start(position), keys.end(position));
  }

  long rowCount() {
    return entries.rowCount();
  }

  /** Gives the values and the number of each write to a row, oldest first. */
  void forEachOf(Key key, ObjLongConsumer<ByteReader> action) {
    long hash = Bytes.hash(key.bytes(), 0, key.bytes().length);
    if ((filter[word(hash)] & bits(hash)) != bits(hash)) {
      return;
    }
    for (long entry = search(key, true); entry < rowCount(); entry++) {
      int number = entries.chunkOf(entry);
      Batch chunk = chunk(number);
      int row = (int) (entry - entries.firstRow(number));
      if (compare(key, chunk, row) != 0) {
        return;
      }
      BytesVector values = (BytesVector) chunk.column(2);
      action.accept(
          new ByteReader(values.data(), values.start(row), values.end(row)),
          ((LongVector) chunk.column(1)).values()[row]);
    }
  }

  /** As {@link TableWrites#nearest}. */
  @Nullable
  Key nearest(Key from, boolean reverse, boolean inclusive) {
    long entry = reverse ? search(from, !inclusive) - 1 : search(from, inclusive);
    if (entry < 0 || entry == rowCount()) {
      return null;
    }
    int number = entries.chunkOf(entry);
    return keyAt(chunk(number), (int) (entry - entries.firstRow(number)));
  }

  /** The first entry whose key is above this one, or perhaps equal to it. */
  private long search(Key key, boolean orEqual) {
    int least = orEqual ? 1 : 0;
    int number =
        Bisection.firstIndex(lastKeys.size(), index -> key.compareTo(lastKeys.get(index)) < least);
    if (number == lastKeys.size()) {
      return rowCount();
    }
    Batch chunk = chunk(number);
    return entries.firstRow(number)
        + Bisection.firstIndex(chunk.size(), row -> compare(key, chunk, row) < least);
  }

  private static int compare(Key key, Batch chunk, int row) {
    BytesVector keys = (BytesVector) chunk.column(0);
    return key.compareTo(keys.data(), keys.start(row), keys.end(row));
  }

  private Batch chunk(int number) {
    int slot = number % CACHED_CHUNKS;
    Batch chunk = cached[slot];
    if (chunk == null || cachedNumbers[slot] != number) {
      chunk = entries.chunks().get(number);
      cached[slot] = chunk;
      cachedNumbers[slot] = number;
    }
    return chunk;
  }

  @Override
  public void close() {
    file.close();
  }
}
