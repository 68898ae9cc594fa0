package io.bennu.api.vector;

import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import java.util.ArrayList;
import java.util.List;

/**
 * Batches as bytes, for the log and the wire. It favours speed over size.
 *
 * <pre>
 * batch   row count, column count, columns
 * column  flags (1: bytes, 2: has NULLs), [one byte per row, 1 if NULL], values
 * longs   {@link PackedLongs}
 * bytes   {@link PackedLongs} of the lengths, then the values
 * </pre>
 */
public final class BatchCodec {
  private static final int BYTES = 1;
  private static final int HAS_NULLS = 2;

  private BatchCodec() {}

  public static void write(Batch batch, ByteWriter out) {
    int rows = batch.rowCount();
    out.putCount(rows);
    out.putCount(batch.width());
    long[] numbers = new long[rows];
    for (int column = 0; column < batch.width(); column++) {
      Vector vector = batch.column(column);
      boolean[] nulls = vector.nulls();
      out.putByte((vector instanceof BytesVector ? BYTES : 0) | (nulls == null ? 0 : HAS_NULLS));
      for (int row = 0; nulls != null && row < rows; row++) {
        out.putBoolean(nulls[batch.position(row)]);
      }
      if (vector instanceof BytesVector bytes) {
        writeBytes(batch, bytes, numbers, out);
      } else {
        long[] values = ((LongVector) vector).values();
        for (int row = 0; row < rows; row++) {
          int position = batch.position(row);
          numbers[row] = vector.isNull(position) ? 0 : values[position];
        }
        PackedLongs.write(numbers, rows, out);
      }
    }
  }

  private static void writeBytes(Batch batch, BytesVector vector, long[] lengths, ByteWriter out) {
    int rows = batch.rowCount();
    for (int row = 0; row < rows; row++) {
      int position = batch.position(row);
      lengths[row] = vector.isNull(position) ? 0 : vector.end(position) - vector.start(position);
    }
    PackedLongs.write(lengths, rows, out);
    if (batch.selection() == null && vector.codes() == null && vector.nulls() == null) {
      out.put(vector.data(), vector.offsets()[0], vector.offsets()[rows]);
      return;
    }
    for (int row = 0; row < rows; row++) {
      int start = vector.start(batch.position(row));
      out.put(vector.data(), start, start + (int) lengths[row]);
    }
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
    List<Vector> columns = new ArrayList<>();
    for (int left = in.getCount(); left > 0; left--) {
      columns.add(readColumn(in, rows));
    }
    return new Batch(columns.toArray(new Vector[0]), rows);
  }

  private static Vector readColumn(ByteReader in, int rows) {
    int flags = in.getByte();
    boolean[] nulls = null;
    if ((flags & HAS_NULLS) != 0) {
      int start = in.skip(rows);
      nulls = new boolean[rows];
      for (int row = 0; row < rows; row++) {
        nulls[row] = in.array()[start + row] != 0;
      }
    }
    PackedLongs numbers = PackedLongs.read(in, rows);
    if ((flags & BYTES) == 0) {
      long[] values = new long[rows];
      numbers.unpack(0, rows, values);
      return new LongVector(values, nulls);
    }
    int[] offsets = new int[rows + 1];
    for (int row = 0; row < rows; row++) {
      offsets[row] = in.skip(numbers.get(row));
    }
    offsets[rows] = in.position();
    return new BytesVector(in.array(), offsets, rows, null, nulls);
  }
}
