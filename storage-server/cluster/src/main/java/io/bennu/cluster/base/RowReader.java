package io.bennu.cluster.base;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;

/**
 * Steps through rows that have cells. A row's cells are numbered: family by family in any order of
 * families, then by qualifier, and then from the greatest timestamp down. One thread at a time.
 */
public interface RowReader extends AutoCloseable {
  /** Moves to the next row; false at the end. It fails if a coming row {@link #isTooLong}. */
  boolean next();

  /** Whether the cells that were asked for of one row are more than a server holds at once. */
  static boolean isTooLong(BennuException failure) {
    return failure.error() == SqlError.LIMIT_EXCEEDED;
  }

  /** In a forward scan, has {@link #next} pass over the rows below this one, which lies ahead. */
  void skipTo(byte[] row);

  void appendRow(ByteWriter out);

  int cellCount();

  /** The index of the cell's family among those that were asked for. */
  int family(int cell);

  byte[] qualifier(int cell);

  long timestamp(int cell);

  void appendValue(int cell, ByteWriter out);

  @Override
  void close();
}
