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
