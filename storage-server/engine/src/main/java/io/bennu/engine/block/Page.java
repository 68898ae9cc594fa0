package io.bennu.engine.block;

import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.api.vector.VectorBuilder;
import static java.util.Objects.requireNonNull;

import io.bennu.api.io.ByteReader;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.PackedLongs;
import io.bennu.api.vector.Vector;
import org.jspecify.annotations.Nullable;

/**
 * One column of one group, readable by row without decoding the rest.
 *
 * <pre>
 * page        flags (1: has NULLs, 2: bytes, 4: dictionary), [NULL bitmap], values
 * longs       {@link PackedLongs}
 * bytes       entry count, entry count + 1 offsets as {@link PackedLongs}, the entries
 * dictionary  the same, then each row's entry as {@link PackedLongs}
 * </pre>
 */
final class Page {
  static final int HAS_NULLS = 1;
  static final int BYTES = 2;
  static final int DICTIONARY = 4;

  private final byte[] data;
  private final int nullsStart;

  /** The values of a long column, or the codes of a dictionary. */
  private final @Nullable PackedLongs numbers;

  private final int @Nullable [] offsets;

  Page(ByteReader in, int rowCount) {
    data = in.array();
    int flags = in.getByte();
    nullsStart = (flags & HAS_NULLS) == 0 ? -1 : in.skip((rowCount + 7) / 8);
    if ((flags & BYTES) == 0) {
      offsets = null;
    } else {
      offsets = new int[in.getCount() + 1];
      PackedLongs packed = PackedLongs.read(in, offsets.length);
      packed.unpack(0, offsets.length, in.skip(packed.get(offsets.length - 1)), offsets);
    }
    numbers = (flags & (BYTES | DICTIONARY)) == BYTES ? null : PackedLongs.read(in, rowCount);
  }

  /** The memory that it holds besides the part's bytes. */
  int decodedBytes() {
    return 96 + (offsets == null ? 0 : Integer.BYTES * offsets.length);
  }

  Vector read(Rows rows, ColumnBuffer buffer) {
    boolean[] nulls = nullsStart < 0 ? null : readNulls(rows, buffer);
    if (offsets == null) {
      return new LongVector(readLongs(requireNonNull(numbers), rows, buffer), nulls);
    }
    return new BytesVector(data, offsets, offsets.length - 1, readCodes(rows, buffer), nulls);
  }

  void appendTo(int row, VectorBuilder out) {
    if (nullsStart >= 0 && (data[nullsStart + (row >> 3)] & (1 << (row & 7))) != 0) {
      out.appendNull();
    } else if (offsets == null) {
      ((LongVectorBuilder) out).append(requireNonNull(numbers).get(row));
    } else {
      int entry = numbers == null ? row : (int) numbers.get(row);
      ((BytesVectorBuilder) out).append(data, offsets[entry], offsets[entry + 1]);
    }
  }

  private boolean[] readNulls(Rows rows, ColumnBuffer buffer) {
    boolean[] nulls = buffer.nulls(rows.count());
    for (int i = 0; i < rows.count(); i++) {
      int row = rows.row(i);
      nulls[i] = (data[nullsStart + (row >> 3)] & (1 << (row & 7))) != 0;
    }
    return nulls;
  }

  private static long[] readLongs(PackedLongs numbers, Rows rows, ColumnBuffer buffer) {
    long[] values = buffer.longs(rows.count());
    if (rows.numbers() == null && rows.count() > 1) {
      numbers.unpack(rows.from(), rows.count(), values);
    } else {
      for (int i = 0; i < rows.count(); i++) {
        values[i] = numbers.get(rows.row(i));
      }
    }
    return values;
  }

  private int @Nullable [] readCodes(Rows rows, ColumnBuffer buffer) {
    if (numbers == null) {
      return rows.numbers() == null && rows.from() == 0 ? null : buffer.rowNumbers(rows);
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
