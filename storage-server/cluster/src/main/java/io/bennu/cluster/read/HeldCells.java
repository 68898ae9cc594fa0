package io.bennu.cluster.read;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.api.key.Key;
import io.bennu.cluster.base.RowReader;
import io.bennu.cluster.row.CellDecoder;
import io.bennu.cluster.row.CellFormat;
import io.bennu.cluster.row.Layout;
import io.bennu.engine.block.FetchedRows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Copies of some rows' cells, kept until the oracle has said which of them count. One thread. */
final class HeldCells {
  /** {@code family} is an index among those of the request. */
  private record Held(int family, long transaction, int start, int end) {}

  private record Row(int keyStart, int keyEnd, int firstCell, int endCell) {}

  private static final ByteReader MISSING = new ByteReader(new byte[0]);

  private final RowRequest request;
  private final ByteWriter bytes = new ByteWriter(256);
  private final List<Held> cells = new ArrayList<>();
  private final List<Row> rows = new ArrayList<>();
  private final Set<Long> tentative = new HashSet<>();
  private long lastTentative;

  HeldCells(RowRequest request) {
    this.request = request;
  }

  void add(RowReader reader) {
    int keyStart = bytes.size();
    reader.appendRow(bytes);
    int keyEnd = bytes.size();
    int firstCell = cells.size();
    for (int cell = 0; cell < reader.cellCount(); cell++) {
      long transaction = reader.timestamp(cell);
      // A commit's number exceeds its transaction's id.
      if (transaction <= request.since().lastCommit()) {
        int start = bytes.size();
        reader.appendValue(cell, bytes);
        Held held = new Held(reader.family(cell), transaction, start, bytes.size());
        cells.add(held);
        if (held.family == Layout.FIRST
            && transaction != lastTentative
            && open(held).getLong() == CellFormat.TENTATIVE) {
          tentative.add(transaction);
          lastTentative = transaction;
        }
      }
    }
    rows.add(new Row(keyStart, keyEnd, firstCell, cells.size()));
  }

  private ByteReader open(Held cell) {
    return new ByteReader(bytes.array(), cell.start, cell.end);
  }

  int rowCount() {
    return rows.size();
  }

  int byteSize() {
    return bytes.size();
  }

  Key lastKey() {
    Row row = rows.get(rows.size() - 1);
    return Key.copyOf(bytes.array(), row.keyStart, row.keyEnd);
  }

  Set<Long> tentative() {
    return tentative;
  }

  /** Writes the rows that have a version to give as {@link FetchedRows}, and counts them. */
  int write(Map<Long, Long> decisions, ByteWriter out) {
    CellDecoder decoder = new CellDecoder();
    ByteWriter changes = new ByteWriter(256);
    Others others = new Others();
    int written = 0;
    for (Row row : rows) {
      others.enter(row);
      changes.truncate(0);
      int count = 0;
      for (int cell = row.endCell - 1; cell >= row.firstCell; cell--) {
        Held held = cells.get(cell);
        long commit = held.family == Layout.FIRST ? commitOf(held, decisions) : 0;
        if (commit > request.since().afterCommit() && commit <= request.since().lastCommit()) {
          others.enter(held.transaction);
          ByteReader marker = open(held);
          marker.skip(Long.BYTES);
          count += decoder.decode(marker, commit, others, changes);
        }
      }
      if (count > 0) {
        FetchedRows.beginRow(bytes.array(), row.keyStart, row.keyEnd, count, out);
        out.put(changes.array(), 0, changes.size());
        written++;
      }
    }
    return written;
  }

  /** Not positive unless it has committed. */
  private long commitOf(Held marker, Map<Long, Long> decisions) {
    long stored = Bytes.getLong(bytes.array(), marker.start);
    return stored != CellFormat.TENTATIVE ? stored : decisions.getOrDefault(marker.transaction, 0L);
  }

  /** Finds the cells that go with a row's markers, which are asked about from the oldest on. */
  private final class Others implements CellDecoder.Others {
    /** By family, its oldest cell that has not been passed, or -1. */
    private final int[] next = new int[request.families().size()];

    private final @Nullable ByteReader[] readers = new ByteReader[next.length];
    private int firstCell;
    private long transaction;

    void enter(Row row) {
      firstCell = row.firstCell;
      Arrays.fill(next, -1);
      for (int cell = row.firstCell; cell < row.endCell; cell++) {
        next[cells.get(cell).family] = cell;
      }
    }

    void enter(long markerTransaction) {
      transaction = markerTransaction;
      Arrays.fill(readers, null);
    }

    @Override
    public @Nullable ByteReader of(int number) {
      for (int family = 1; family < next.length; family++) {
        if (request.families().get(family).number() == number) {
          if (readers[family] == null) {
            readers[family] = find(family);
          }
          return readers[family];
        }
      }
      return null;
    }

    private ByteReader find(int family) {
      for (; next[family] >= firstCell; next[family]--) {
        Held cell = cells.get(next[family]);
        if (cell.family != family || cell.transaction > transaction) {
          break;
        } else if (cell.transaction == transaction) {
          return open(cell);
        }
      }
      return MISSING;
    }
  }
}
