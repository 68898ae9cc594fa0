package io.bennu.engine.block;

import static java.util.Objects.requireNonNull;

import io.bennu.api.io.ByteReader;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.api.vector.PackedLongs;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.engine.blob.Part;
import io.bennu.engine.blob.PartCache;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One column of some rows in memory, readable by row without decoding the rest. As bytes:
 *
 * <pre>
 * page        flags (1: has NULLs, 2: bytes, 4: dictionary), [NULL bitmap], values
 * longs       {@link PackedLongs}
 * bytes       entry count, entry count + 1 offsets as {@link PackedLongs}, the entries
 * dictionary  the same, then each row's entry as {@link PackedLongs}
 * </pre>
 */
final class Page implements Part {
  static final int HAS_NULLS = 1;
  static final int BYTES = 2;
  static final int DICTIONARY = 4;

  /** A cache full of huge values would leave the heap in pieces too small for a delta to grow. */
  private static final int HUGE_WEIGHT = 4;

  private static final byte[] NO_BYTES = {};
  private static final boolean[] FLAGS = flagsOfEachByte();

  private final byte[] data;
  private final byte[] nullBits;
  private final long byteSize;

  /** The values of a long column, or the codes of a dictionary. */
  private final @Nullable PackedLongs numbers;

  private final int @Nullable [] offsets;

  /** It keeps nothing of the reader's array. */
  Page(ByteReader in, int rowCount) {
    int flags = in.getByte();
    nullBits = (flags & HAS_NULLS) == 0 ? NO_BYTES : take(in, (rowCount + 7) / 8);
    if ((flags & BYTES) == 0) {
      offsets = null;
      data = NO_BYTES;
    } else {
      offsets = new int[in.getCountUpTo(rowCount) + 1];
      PackedLongs.read(in, offsets.length).unpack(0, offsets.length, 0, offsets);
      data = take(in, offsets[offsets.length - 1]);
    }
    numbers = (flags & (BYTES | DICTIONARY)) == BYTES ? null : PackedLongs.read(in, rowCount);
    byteSize = memory(rowCount);
  }

  private static byte[] take(ByteReader in, int length) {
    int start = in.skip(length);
    return Arrays.copyOfRange(in.array(), start, start + length);
  }

  /** It keeps the entries of a vector of bytes, and copies all else. It overwrites the scratch. */
  Page(Vector vector, int rowCount, long[] scratch) {
    boolean[] nulls = vector.nulls();

    nullBits = nulls == null ? NO_BYTES : bitsOf(nulls, rowCount);
    if (vector instanceof BytesVector bytes) {
      data = bytes.data();
      offsets = bytes.offsets();
      int[] codes = bytes.codes();
      for (int row = 0; codes != null && row < rowCount; row++) {
        scratch[row] = codes[row];
      }
      numbers = codes == null ? null : PackedLongs.of(scratch, rowCount);
    } else {
      data = NO_BYTES;
      offsets = null;
      numbers = PackedLongs.of(((LongVector) vector).values(), rowCount);
    }
    long size = memory(rowCount);
    byteSize = size < PartCache.HUGE_BYTES ? size : HUGE_WEIGHT * size;
  }

  static byte[] bitsOf(boolean[] flags, int count) {
    byte[] bits = new byte[(count + 7) / 8];
    for (int index = 0; index < count; index++) {
      bits[index >> 3] |= (byte) ((flags[index] ? 1 : 0) << (index & 7));
    }
    return bits;
  }

  @Override
  public long byteSize() {
    return byteSize;
  }

  private long memory(int rowCount) {
    return 128L
        + data.length
        + nullBits.length
        + (offsets == null ? 0L : (long) Integer.BYTES * offsets.length)
        + (numbers == null ? 0 : numbers.byteSize(rowCount));
  }

  Vector read(Rows rows, ColumnBuffer buffer) {
    boolean[] nulls = nullBits.length == 0 ? null : readNulls(rows, buffer);
    if (offsets == null) {
      return readLongs(requireNonNull(numbers), rows, buffer.longs(rows.count()), nulls);
    }
    if (numbers == null && rows.numbers() == null && rows.from() > 0) {
      // Without codes, a stretch is copied in one piece.
      int[] own = Arrays.copyOfRange(offsets, rows.from(), rows.from() + rows.count() + 1);
      return new BytesVector(data, own, rows.count(), null, nulls);
    }
    return new BytesVector(data, offsets, offsets.length - 1, readCodes(rows, buffer), nulls);
  }

  void appendTo(int row, VectorBuilder out) {
    if (nullBits.length > 0 && isNull(row)) {
      out.appendNull();
    } else if (offsets == null) {
      ((LongVectorBuilder) out).append(requireNonNull(numbers).get(row));
    } else {
      int entry = numbers == null ? row : (int) numbers.get(row);
      ((BytesVectorBuilder) out).append(data, offsets[entry], offsets[entry + 1]);
    }
  }

  private boolean isNull(int row) {
    return (nullBits[row >> 3] & (1 << (row & 7))) != 0;
  }

  private boolean[] readNulls(Rows rows, ColumnBuffer buffer) {
    boolean[] nulls = buffer.nulls(rows.count());
    int i = 0;
    if (rows.numbers() == null && rows.from() % Byte.SIZE == 0) {
      for (int at = rows.from() / Byte.SIZE; i <= rows.count() - Byte.SIZE; i += 8) {
        System.arraycopy(FLAGS, Byte.SIZE * (nullBits[at++] & 0xFF), nulls, i, Byte.SIZE);
      }
    }
    for (; i < rows.count(); i++) {
      nulls[i] = isNull(rows.row(i));
    }
    return nulls;
  }

  private static boolean[] flagsOfEachByte() {
    boolean[] flags = new boolean[Byte.SIZE << Byte.SIZE];
    for (int index = 0; index < flags.length; index++) {
      flags[index] = ((index >> 3) & (1 << (index & 7))) != 0;
    }
    return flags;
  }

  private static LongVector readLongs(
      PackedLongs numbers, Rows rows, long[] values, boolean @Nullable [] nulls) {
    int[] listed = rows.numbers();
    if (listed != null) {
      numbers.gather(listed, rows.from(), rows.count(), values);
    } else if (rows.count() == 1) {
      values[0] = numbers.get(rows.from());
    } else {
      return new LongVector(numbers, rows.from(), rows.count(), values, nulls);
    }
    return new LongVector(values, nulls);
  }

  private int @Nullable [] readCodes(Rows rows, ColumnBuffer buffer) {
    if (numbers == null) {
      return rows.numbers() == null ? null : buffer.rowNumbers(rows);
    }
    int[] codes = buffer.ints(rows.count());
    if (rows.numbers() == null && rows.count() > 1) {
      numbers.unpack(rows.from(), rows.count(), 0, codes);
    } else {
      for (int i = 0; i < rows.count(); i++) {
        codes[i] = (int) numbers.get(rows.row(i));
      }
    }
    return codes;
  }
}
