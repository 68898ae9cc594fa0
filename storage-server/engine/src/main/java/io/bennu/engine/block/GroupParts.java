package io.bennu.engine.block;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.PackedLongs;
import io.bennu.engine.blob.Part;
import io.bennu.engine.blob.PartCache;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The decoded parts of a {@link Group}'s blob. Each starts with the row count. */
final class GroupParts {
  static final int KEYS = 0;
  static final int VERSIONS = 1;

  /** From here on, a part for each key column and then for each family. */
  static final int PAGES = 2;

  private GroupParts() {}

  /**
   * The row keys, each without the bytes that it shares with the one before: their whole size, the
   * shared and the other lengths as {@link PackedLongs}, and the other bytes.
   */
  static final class Keys implements Part {
    /** Lookups by binary search that cost as much as building the hash index. */
    private static final int LOOKUPS_BEFORE_INDEX = 16;

    final BytesVector vector;
    private int lookups;
    private volatile short @Nullable [] index;

    Keys(byte[] bytes) {
      ByteReader in = new ByteReader(bytes);
      int rowCount = in.getCount();
      byte[] data = new byte[in.getCount()];
      PackedLongs shared = PackedLongs.read(in, rowCount);
      PackedLongs own = PackedLongs.read(in, rowCount);
      int[] offsets = new int[rowCount + 1];
      for (int row = 0; row < rowCount; row++) {
        int common = (int) shared.get(row);
        int rest = (int) own.get(row);
        System.arraycopy(data, offsets[Math.max(0, row - 1)], data, offsets[row], common);
        System.arraycopy(bytes, in.skip(rest), data, offsets[row] + common, rest);
        offsets[row + 1] = offsets[row] + common + rest;
      }
      vector = new BytesVector(data, offsets, rowCount, null, null);
    }

    /** A copy of keys that were just written, which spares decoding them. */
    Keys(BytesVector keys) {
      int rowCount = keys.entryCount();
      int[] offsets = Arrays.copyOf(keys.offsets(), rowCount + 1);
      vector = new BytesVector(
          Arrays.copyOf(keys.data(), offsets[rowCount]), offsets, rowCount, null, null);
    }

    static void write(BytesVector keys, ByteWriter out) {
      int rowCount = keys.entryCount();
      byte[] data = keys.data();
      int[] offsets = keys.offsets();
      long[] shared = new long[rowCount];
      long[] own = new long[rowCount];
      for (int row = 0; row < rowCount; row++) {
        shared[row] = row == 0
            ? 0
            : Arrays.mismatch(
                data, offsets[row - 1], offsets[row], data, offsets[row], offsets[row + 1]);
        own[row] = offsets[row + 1] - shared[row] - offsets[row];
      }
      out.putCount(offsets[rowCount]);
      PackedLongs.write(shared, rowCount, out);
      PackedLongs.write(own, rowCount, out);
      for (int row = 0; row < rowCount; row++) {
        out.put(data, offsets[row] + (int) shared[row], offsets[row + 1]);
      }
    }

    /** The row with this key, or -1. */
    int find(byte[] key, int from, int to, long hash) {
      short[] slots = index;
      if (slots == null) {
        if (++lookups == LOOKUPS_BEFORE_INDEX) {
          index = buildIndex();
        }
        int row = KeySearch.lowerBound(vector, vector.entryCount(), key, from, to);
        return row < vector.entryCount() && KeySearch.compare(vector, row, key, from, to) == 0
            ? row
            : -1;
      }
      for (int at = (int) hash & (slots.length - 1);
          slots[at] != 0;
          at = (at + 1) & (slots.length - 1)) {
        if (KeySearch.compare(vector, slots[at] - 1, key, from, to) == 0) {
          return slots[at] - 1;
        }
      }
      return -1;
    }

    private short[] buildIndex() {
      short[] slots = new short[Integer.highestOneBit(vector.entryCount()) * 4];
      for (int row = 0; row < vector.entryCount(); row++) {
        int at = (int) KeySearch.hash(vector, row) & (slots.length - 1);
        while (slots[at] != 0) {
          at = (at + 1) & (slots.length - 1);
        }
        slots[at] = (short) (row + 1);
      }
      return slots;
    }

    @Override
    public long byteSize() {
      return 128L + vector.data().length + 12L * vector.entryCount();
    }
  }

  /** A page count, then that many pages. */
  static final class Pages implements Part {
    /** A cache full of huge values would leave the heap in pieces too small for a delta to grow. */
    private static final int HUGE_WEIGHT = 4;

    final Page[] pages;
    private final long byteSize;

    Pages(byte[] bytes) {
      ByteReader in = new ByteReader(bytes);
      int rowCount = in.getCount();
      pages = new Page[in.getCount()];
      long size = 128L + bytes.length;
      for (int i = 0; i < pages.length; i++) {
        pages[i] = new Page(in, rowCount);
        size += pages[i].decodedBytes();
      }
      byteSize = size < PartCache.HUGE_BYTES ? size : HUGE_WEIGHT * size;
    }

    @Override
    public long byteSize() {
      return byteSize;
    }
  }

  /**
   * Timestamps, commit numbers and set numbers as {@link PackedLongs}, then the list of sets of
   * column ids. Set number 0 stands for a row that is not simple, and 1 for the first set.
   */
  static final class Versions implements Part, Block.Versions {
    private final PackedLongs timestamps;
    private final PackedLongs commits;
    private final PackedLongs setNumbers;
    private final List<int[]> sets;
    private final long byteSize;

    Versions(byte[] bytes) {
      ByteReader in = new ByteReader(bytes);
      int rowCount = in.getCount();
      timestamps = PackedLongs.read(in, rowCount);
      commits = PackedLongs.read(in, rowCount);
      setNumbers = PackedLongs.read(in, rowCount);
      byteSize = 256L + bytes.length + 4L * (bytes.length - in.position());
      sets = in.getList(
          set -> set.getList(ByteReader::getCount).stream().mapToInt(id -> id).toArray());
    }

    @Override
    public long timestamp(int row) {
      return timestamps.get(row);
    }

    @Override
    public long commit(int row) {
      return commits.get(row);
    }

    @Override
    public int @Nullable [] columnsSet(int row) {
      int number = (int) setNumbers.get(row);
      return number == 0 ? null : sets.get(number - 1);
    }

    @Override
    public long byteSize() {
      return byteSize;
    }
  }
}
