package io.bennu.cluster.oracle;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.cluster.base.Cell;
import io.bennu.cluster.base.Region;
import io.bennu.cluster.base.RowReader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;

/**
 * Where the oracle keeps what in its table. Numbers in rows and qualifiers are big-endian.
 *
 * <pre>
 * row             family  qualifier     timestamp  value
 * 'a'             c       'r'           0          {@link Root}
 * 'a'             c       'm'           0          {@link Milestones}
 * 'a'             c       'f' front     0          the number of its last write
 * 'a'             c       'n' counter   its birth  how far it may have counted
 * 'e' key         c                     a number   0 if the entry is removed; or 1, its value
 * 't' transaction t                     0          its commit number
 * </pre>
 */
final class SystemCells {
  static final String CATALOG_FAMILY = "c";
  static final String RECORD_FAMILY = "t";

  static final byte ROOT = 'r';
  static final byte MILESTONES = 'm';
  static final byte FRONT = 'f';
  static final byte COUNTER = 'n';

  private static final byte[] STATE_ROW = {'a'};
  private static final byte ENTRY = 'e';
  private static final byte RECORD = 't';
  private static final byte[] NONE = {};

  private SystemCells() {}

  private static byte[] name(byte kind, long number) {
    return ByteBuffer.allocate(1 + Long.BYTES).put(kind).putLong(number).array();
  }

  /** The number in a row or a qualifier. */
  static long number(byte[] name) {
    return ByteBuffer.wrap(name).getLong(1);
  }

  private static byte[] bytesOf(long value) {
    byte[] bytes = new byte[Long.BYTES];
    Bytes.setLong(bytes, 0, value);
    return bytes;
  }

  static long longValue(Cell cell) {
    return new ByteReader(cell.value()).getLong();
  }

  static Cell state(byte kind, byte[] value) {
    return new Cell(STATE_ROW, CATALOG_FAMILY, new byte[] {kind}, 0, value);
  }

  static Cell front(long id, long lastWrite) {
    return new Cell(STATE_ROW, CATALOG_FAMILY, name(FRONT, id), 0, bytesOf(lastWrite));
  }

  static Cell counter(long id, long birth, long value) {
    return new Cell(STATE_ROW, CATALOG_FAMILY, name(COUNTER, id), birth, bytesOf(value));
  }

  static Cell entry(Oracle.Entry entry, long number) {
    byte[] row =
        ByteBuffer.allocate(1 + entry.key().length).put(ENTRY).put(entry.key()).array();
    ByteWriter value = new ByteWriter(64);
    Messages.putValue(value, entry.value());
    return new Cell(row, CATALOG_FAMILY, NONE, number, value.toArray());
  }

  static Oracle.Entry entryOf(Cell cell) {
    return new Oracle.Entry(
        Arrays.copyOfRange(cell.row(), 1, cell.row().length),
        Messages.getValue(new ByteReader(cell.value())));
  }

  static Cell record(long transaction, long commit) {
    return new Cell(name(RECORD, transaction), RECORD_FAMILY, NONE, 0, bytesOf(commit));
  }

  /** By qualifier, and then newest first. */
  static List<Cell> readState(Region region) {
    return read(region, STATE_ROW[0]);
  }

  /** By key, and then newest first. */
  static List<Cell> readEntries(Region region) {
    return read(region, ENTRY);
  }

  private static List<Cell> read(Region region, byte kind) {
    Key prefix = Key.wrap(new byte[] {kind});
    List<Cell> cells = new ArrayList<>();
    ByteWriter bytes = new ByteWriter(256);
    try (RowReader rows = region.scan(
        new KeyRange(prefix, prefix.afterPrefix()), false, List.of(CATALOG_FAMILY), 0)) {
      while (rows.next()) {
        bytes.truncate(0);
        rows.appendRow(bytes);
        byte[] row = bytes.toArray();
        for (int cell = 0; cell < rows.cellCount(); cell++) {
          bytes.truncate(0);
          rows.appendValue(cell, bytes);
          cells.add(new Cell(
              row, CATALOG_FAMILY, rows.qualifier(cell), rows.timestamp(cell), bytes.toArray()));
        }
      }
    }
    return cells;
  }

  /** The commit numbers of those of some transactions that have records. Their ids are positive. */
  static Map<Long, Long> readRecords(Region region, NavigableSet<Long> transactions) {
    KeyRange range = new KeyRange(
        Key.wrap(name(RECORD, transactions.first())),
        Key.wrap(name(RECORD, transactions.last())).afterPrefix());
    Map<Long, Long> commits = new HashMap<>();
    ByteWriter bytes = new ByteWriter(32);
    try (RowReader rows = region.scan(range, false, List.of(RECORD_FAMILY), 0)) {
      while (rows.next()) {
        bytes.truncate(0);
        rows.appendRow(bytes);
        int valueStart = bytes.size();
        long transaction = number(bytes.array());
        if (transactions.contains(transaction)) {
          rows.appendValue(0, bytes);
          commits.put(transaction, Bytes.getLong(bytes.array(), valueStart));
        }
        Long next = transactions.higher(transaction);
        if (next == null) {
          break;
        }
        rows.skipTo(name(RECORD, next));
      }
    }
    return commits;
  }
}
