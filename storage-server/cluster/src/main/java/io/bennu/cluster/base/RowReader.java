package io.bennu.cluster.base;

import io.bennu.api.io.ByteWriter;

/**
 * Steps through rows that have cells. A row's cells are numbered: family by family in any order of
 * families, then by qualifier, and then from the greatest timestamp down. One thread at a time.
 */
public interface RowReader extends AutoCloseable {
  /** Moves to the next row; false at the end. */
  boolean next();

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
