package io.bennu.exec.batch;

import io.bennu.api.io.Bytes;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;

/** Single stored values, whichever kind of vector holds them. */
public final class Vectors {
  private Vectors() {}

  /** The order of two values in the same stored form. It does not look at NULL flags. */
  public static int compare(Vector left, int leftPosition, Vector right, int rightPosition) {
    if (left instanceof LongVector longs) {
      return Long.compare(
          longs.values()[leftPosition], ((LongVector) right).values()[rightPosition]);
    }
    BytesVector a = (BytesVector) left;
    BytesVector b = (BytesVector) right;
    return Bytes.compare(
        a.data(),
        a.start(leftPosition),
        a.end(leftPosition),
        b.data(),
        b.start(rightPosition),
        b.end(rightPosition));
  }

  /** Whether two values in the same stored form are equal, or both NULL. */
  public static boolean same(Vector left, int leftPosition, Vector right, int rightPosition) {
    boolean isNull = left.isNull(leftPosition);
    return isNull == right.isNull(rightPosition)
        && (isNull || compare(left, leftPosition, right, rightPosition) == 0);
  }

  /** The stored long, or the {@link Bytes#prefix} of the stored bytes. */
  public static long prefix(Vector values, int position) {
    return values instanceof BytesVector bytes
        ? Bytes.prefix(bytes.data(), bytes.start(position), bytes.end(position))
        : ((LongVector) values).values()[position];
  }

  /** The stored long, or a hash of the stored bytes. */
  public static long fingerprint(Vector values, int position) {
    return values instanceof BytesVector bytes
        ? Bytes.hash(bytes.data(), bytes.start(position), bytes.end(position))
        : ((LongVector) values).values()[position];
  }

  /** The same values, with NULL also where a flag is set. It may keep the flags. */
  public static Vector nullWhere(Vector values, boolean[] flags, int size) {
    boolean[] own = values.nulls();
    boolean[] nulls = own == null ? flags : new boolean[size];
    for (int position = 0; own != null && position < size; position++) {
      nulls[position] = own[position] || flags[position];
    }
    return values instanceof BytesVector bytes
        ? new BytesVector(bytes.data(), bytes.offsets(), bytes.entryCount(), bytes.codes(), nulls)
        : new LongVector(((LongVector) values).values(), nulls);
  }

  /** About how much memory a copy of one row would take. */
  public static long rowBytes(Batch rows, int position) {
    long bytes = 0;
    for (int column = 0; column < rows.width(); column++) {
      bytes += rows.column(column) instanceof BytesVector vector
          ? Integer.BYTES + vector.end(position) - vector.start(position)
          : Long.BYTES;
    }
    return bytes;
  }
}
