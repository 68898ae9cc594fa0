package io.bennu.cluster.read;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.api.key.Key;
import io.bennu.cluster.base.RowReader;
import io.bennu.cluster.oracle.Oracle;
import io.bennu.cluster.row.CellFormat;
import io.bennu.cluster.row.Layout;
import io.bennu.engine.block.FetchedRows;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/** Copies of some rows' cells, kept until the oracle has said which of them count. One thread. */
final class HeldCells {
  private static final int FIRST_ROOM = 4;

  private final Decisions decisions;
  private final ByteWriter bytes = new ByteWriter(256);
  private final Set<Long> tentative = new HashSet<>();
  private long lastTentative;

  /** By cell. A family is an index among those that were read. */
  private int[] families = new int[FIRST_ROOM];

  private long[] transactions = new long[FIRST_ROOM];
  private int[] ends = new int[FIRST_ROOM];
  private int cellCount;

  /** By row. Its key lies before its cells, of which it has one at least. */
  private int[] keyEnds = new int[FIRST_ROOM];

  private int[] cellEnds = new int[FIRST_ROOM];
  private int rowCount;

  HeldCells(Decisions decisions) {
    this.decisions = decisions;
  }

  void clear() {
    bytes.truncate(0);
    tentative.clear();
    lastTentative = 0;
    cellCount = 0;
    rowCount = 0;
  }

  void add(RowReader reader) {
    int count = reader.cellCount();
    makeRoom(count);
    reader.appendRow(bytes);
    keyEnds[rowCount] = bytes.size();
    for (int cell = 0; cell < count; cell++) {
      int start = bytes.size();
      reader.appendValue(cell, bytes);
      int family = reader.family(cell);
      long transaction = reader.timestamp(cell);
      families[cellCount] = family;
      transactions[cellCount] = transaction;
      ends[cellCount++] = bytes.size();
      if (family == Layout.FIRST && Bytes.getLong(bytes.array(), start) == CellFormat.TENTATIVE) {
        noteTentative(transaction, start);
      }
    }
    cellEnds[rowCount++] = cellCount;
  }

  private void noteTentative(long transaction, int marker) {
    long commit = decisions.recentCommit(transaction);
    if (commit != Oracle.OPEN) {
      Bytes.setLong(bytes.array(), marker, commit);
    } else if (transaction != lastTentative) {
      tentative.add(transaction);
      lastTentative = transaction;
    }
  }

  private void makeRoom(int cells) {
    if (cellCount + cells > ends.length) {
      int room = 2 * (cellCount + cells);
      families = Arrays.copyOf(families, room);
      transactions = Arrays.copyOf(transactions, room);
      ends = Arrays.copyOf(ends, room);
    }
    if (rowCount == keyEnds.length) {
      keyEnds = Arrays.copyOf(keyEnds, 4 * rowCount);
      cellEnds = Arrays.copyOf(cellEnds, 4 * rowCount);
    }
  }

  int rowCount() {
    return rowCount;
  }

  int cellCount() {
    return cellCount;
  }

  int byteSize() {
    return bytes.size();
  }

  /** The transactions whose markers have no commit number, even in the copies. */
  Set<Long> tentative() {
    return tentative;
  }

  Key key(int row) {
    return Key.copyOf(bytes.array(), keyStart(row), keyEnds[row]);
  }

  /** As {@link FetchedRows#beginRow}. */
  void beginRow(int row, int versionCount, ByteWriter out) {
    FetchedRows.beginRow(bytes.array(), keyStart(row), keyEnds[row], versionCount, out);
  }

  private int keyStart(int row) {
    return row == 0 ? 0 : ends[cellEnds[row - 1] - 1];
  }

  /** A row's cells are numbered from this up to the first of the next row, as a reader's are. */
  int firstCell(int row) {
    return row == 0 ? 0 : cellEnds[row - 1];
  }

  int family(int cell) {
    return families[cell];
  }

  long transaction(int cell) {
    return transactions[cell];
  }

  ByteReader value(int row, int cell) {
    return new ByteReader(
        bytes.array(), cell == firstCell(row) ? keyEnds[row] : ends[cell - 1], ends[cell]);
  }
}
