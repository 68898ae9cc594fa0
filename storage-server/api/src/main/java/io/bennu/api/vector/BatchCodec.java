package io.bennu.api.vector;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import org.jspecify.annotations.Nullable;

/**
 * Batches as bytes, for the log and the wire. It favours speed over size.
 *
 * <pre>
 * batch   row count, column count, columns
 * column  flags (1: bytes, 2: has NULLs, 4: coded), [one byte per row, 1 if NULL], values
 * longs   {@link PackedLongs}
 * bytes   {@link PackedLongs} of the lengths, then the values
 * coded   entry count, the entries as bytes, {@link PackedLongs} of each row's entry
 * alone   a column of a batch of one row: flags, then a long (8), or a count and bytes, or nothing
 * </pre>
 *
 * A vector with codes stays coded if its rows repeat their entries. Only entries in use are
 * written.
 */
public final class BatchCodec {
  static final int BYTES = 1;
  static final int HAS_NULLS = 2;
  private static final int CODED = 4;

  /** With fewer rows, a dictionary saves less than it costs. */
  private static final int MIN_CODED_ROWS = 8;

  /** Bounds the work of finding the entries that a few rows use of a large dictionary. */
  private static final int MAX_ENTRIES_PER_ROW = 16;

  /**
   * The most that a decoded cell takes beside its bytes: a long, or an offset and a code; a flag.
   */
  private static final int CELL_BYTES = Long.BYTES + 1;

  private static final int VECTOR_BYTES = 96;

  private BatchCodec() {}

  public static void write(Batch batch, ByteWriter out) {
    int rows = batch.rowCount();
    out.putCount(rows);
    out.putCount(batch.width());
    if (rows == 1) {
      for (int column = 0; column < batch.width(); column++) {
        LoneRow.write(batch.column(column), batch.position(0), out);
      }
    } else {
      writeColumns(batch, out);
    }
  }

  private static void writeColumns(Batch batch, ByteWriter out) {
    long[] numbers = new long[batch.rowCount()];
    for (int column = 0; column < batch.width(); column++) {
      Vector vector = batch.column(column);
      int flagsAt = out.reserve(1);
      boolean hasNulls = writeNulls(batch, vector.nulls(), out);
      int flags = hasNulls ? HAS_NULLS : 0;
      if (!(vector instanceof BytesVector bytes)) {
        writeLongs(batch, (LongVector) vector, hasNulls, numbers, out);
      } else if (writeCoded(batch, bytes, numbers, out)) {
        flags |= BYTES | CODED;
      } else {
        writeBytes(batch, bytes, hasNulls, numbers, out);
        flags |= BYTES;
      }
      out.array()[flagsAt] = (byte) flags;
    }
  }

  /** Writes nothing, and returns false, if no row is NULL. */
  private static boolean writeNulls(Batch batch, boolean @Nullable [] nulls, ByteWriter out) {
    if (nulls == null) {
      return false;
    }
    int rows = batch.rowCount();
    int start = out.reserve(rows);
    byte[] flags = out.array();
    int any = 0;
    for (int row = 0; row < rows; row++) {
      int flag = nulls[batch.position(row)] ? 1 : 0;
      flags[start + row] = (byte) flag;
      any |= flag;
    }
    if (any == 0) {
      out.truncate(start);
    }
    return any != 0;
  }

  private static void writeLongs(
      Batch batch, LongVector vector, boolean hasNulls, long[] numbers, ByteWriter out) {
    int rows = batch.rowCount();
    long[] values = vector.values();
    if (batch.selection() == null && !hasNulls) {
      PackedLongs.write(values, rows, out);
      return;
    }
    // A NULL repeats another row's value, so that it does not widen the packing.
    long filler = 0;
    for (int row = 0; row < rows; row++) {
      if (!vector.isNull(batch.position(row))) {
        filler = values[batch.position(row)];
        break;
      }
    }
    for (int row = 0; row < rows; row++) {
      int position = batch.position(row);
      numbers[row] = vector.isNull(position) ? filler : values[position];
    }
    PackedLongs.write(numbers, rows, out);
  }

  private static void writeBytes(
      Batch batch, BytesVector vector, boolean hasNulls, long[] lengths, ByteWriter out) {
    int rows = batch.rowCount();
    int[] offsets = vector.offsets();
    if (batch.selection() == null && vector.codes() == null && !hasNulls) {
      for (int row = 0; row < rows; row++) {
        lengths[row] = (long) offsets[row + 1] - offsets[row];
      }
      PackedLongs.write(lengths, rows, out);
      out.put(vector.data(), offsets[0], offsets[rows]);
      return;
    }
    for (int row = 0; row < rows; row++) {
      int position = batch.position(row);
      lengths[row] = vector.isNull(position) ? 0 : vector.end(position) - vector.start(position);
    }
    PackedLongs.write(lengths, rows, out);
    // Values that lie one after another are copied together.
    int from = 0;
    int to = 0;
    for (int row = 0; row < rows; row++) {
      int start = vector.start(batch.position(row));
      if (start != to) {
        out.put(vector.data(), from, to);
        from = start;
      }
      to = start + (int) lengths[row];
    }
    out.put(vector.data(), from, to);
  }

  /** Writes nothing, and returns false, unless the rows use each entry twice on average. */
  private static boolean writeCoded(Batch batch, BytesVector vector, long[] codes, ByteWriter out) {
    int rows = batch.rowCount();
    if (vector.codes() == null
        || rows < MIN_CODED_ROWS
        || vector.entryCount() / MAX_ENTRIES_PER_ROW > rows) {
      return false;
    }
    int[] newCodePlusOne = new int[vector.entryCount()];
    int[] firstUses = new int[Math.min(rows / 2, vector.entryCount())];
    int used = 0;
    for (int row = 0; row < rows; row++) {
      int position = batch.position(row);
      if (vector.isNull(position)) {
        codes[row] = 0;
        continue;
      }
      int entry = vector.entry(position);
      if (newCodePlusOne[entry] == 0) {
        if (used == firstUses.length) {
          return false;
        }
        firstUses[used++] = position;
        newCodePlusOne[entry] = used;
      }
      codes[row] = newCodePlusOne[entry] - 1L;
    }
    if (used == 0) {
      return false;
    }
    out.putCount(used);
    writeBytes(batch.select(firstUses, used), vector, false, new long[used], out);
    PackedLongs.write(codes, rows, out);
    return true;
  }

  /**
   * The most memory that {@link #read} would allocate for the next batch, which a few bytes can
   * make any amount. It leaves the reader where it is.
   */
  public static long memoryToRead(ByteReader in) {
    ByteReader header = new ByteReader(in.array(), in.position(), in.array().length);
    double columnBytes = (double) header.getCount() * CELL_BYTES + VECTOR_BYTES;
    return (long) (columnBytes * header.getCount());
  }

  /**
   * The batch refers to the reader's array, and has no selection.
   *
   * @param maxRows the most rows to accept, since a few bytes can stand for any number of them
   */
  public static Batch read(ByteReader in, int maxRows) {
    int rows = in.getCount();
    if (rows > maxRows) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "A batch has " + rows + " rows, and the limit is " + maxRows + ".");
    }
    int width = in.getItemCount();
    Vector[] columns = new Vector[width];
    for (int column = 0; column < width; column++) {
      columns[column] = rows == 1 ? LoneRow.read(in) : readColumn(in, rows);
    }
    return new Batch(columns, rows);
  }

  private static Vector readColumn(ByteReader in, int rows) {
    int flags = in.getByte();
    boolean[] nulls = (flags & HAS_NULLS) == 0 ? null : readNulls(in, rows);
    return switch (flags & ~HAS_NULLS) {
      case 0 -> readLongs(in, rows, nulls);
      case BYTES -> new BytesVector(in.array(), readOffsets(in, rows), rows, null, nulls);
      case BYTES | CODED -> readCoded(in, rows, nulls);
      default -> throw unknownFlags(flags);
    };
  }

  static BennuException unknownFlags(int flags) {
    return SqlError.DAMAGED_DATA.with("A column has the unknown flags " + flags + ".");
  }

  private static boolean[] readNulls(ByteReader in, int rows) {
    int start = in.skip(rows);
    byte[] flags = in.array();
    boolean[] nulls = new boolean[rows];
    for (int row = 0; row < rows; row++) {
      nulls[row] = flags[start + row] != 0;
    }
    return nulls;
  }

  private static Vector readLongs(ByteReader in, int rows, boolean @Nullable [] nulls) {
    PackedLongs packed = PackedLongs.read(in, rows);
    long[] values = new long[rows];
    packed.unpack(0, rows, values);
    return new LongVector(values, nulls);
  }

  private static int[] readOffsets(ByteReader in, int count) {
    PackedLongs lengths = PackedLongs.read(in, count);
    int[] offsets = new int[count + 1];
    for (int i = 0; i < count; i++) {
      offsets[i] = in.skip(lengths.get(i));
    }
    offsets[count] = in.position();
    return offsets;
  }

  private static Vector readCoded(ByteReader in, int rows, boolean @Nullable [] nulls) {
    int entries = in.getCount();
    if (entries > rows) {
      throw SqlError.DAMAGED_DATA.with("A dictionary has more entries than its column has rows.");
    }
    int[] offsets = readOffsets(in, entries);
    PackedLongs packed = PackedLongs.read(in, rows);
    int[] codes = new int[rows];
    packed.unpack(0, rows, 0, codes);
    for (int code : codes) {
      if (code < 0 || code >= entries) {
        throw SqlError.DAMAGED_DATA.with("A column names an entry that its dictionary lacks.");
      }
    }
    return new BytesVector(in.array(), offsets, entries, codes, nulls);
  }
}
