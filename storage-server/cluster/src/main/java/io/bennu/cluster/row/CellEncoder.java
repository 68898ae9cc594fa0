package io.bennu.cluster.row;

import io.bennu.api.Commit;
import io.bennu.api.Write;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.engine.block.Change;
import io.bennu.engine.block.Version;
import io.bennu.engine.tablet.KeyedWrite;
import java.util.Arrays;

/** Makes the cells of one row after another, in {@link CellFormat}. One thread. */
public final class CellEncoder {
  private final Layout layout;
  private final ByteWriter[] cells;
  private int lastOrdinal;

  public CellEncoder(Layout layout) {
    this.layout = layout;
    this.cells = new ByteWriter[layout.families().size()];
    Arrays.setAll(cells, family -> new ByteWriter(64));
  }

  public void beginRow() {
    beginRow(CellFormat.TENTATIVE);
  }

  /** For cells that have their commit number from the start. */
  public void beginRow(long commit) {
    for (ByteWriter cell : cells) {
      cell.truncate(0);
    }
    cells[Layout.FIRST].putLong(commit);
  }

  /** Adds the transaction's next change to the row. The timestamp may be {@link Commit#CLOCK}. */
  public void add(int ordinal, KeyedWrite write, int row, long timestamp) {
    int[] ids = write.columnsSet();
    int flags = (write.kind() == Write.Kind.DELETE ? CellFormat.DELETE : 0)
        | (write.erases() ? CellFormat.ERASE : 0);
    beginChange(ordinal, flags, timestamp, ids.length);
    for (int cell = 0; cell < ids.length; cell++) {
      Vector values = write.valuesSet(cell);
      if (values.isNull(row)) {
        putNull(ids[cell]);
      } else if (values instanceof BytesVector bytes) {
        beginValue(ids[cell], bytes.end(row) - bytes.start(row))
            .put(bytes.data(), bytes.start(row), bytes.end(row));
      } else {
        beginValue(ids[cell], Long.BYTES).putLong(((LongVector) values).values()[row]);
      }
    }
  }

  /** Likewise for a version that was made elsewhere, and is no erase. */
  public void add(int ordinal, Version version) {
    byte[] data = version.data();
    int change = version.start();
    int count = Change.cellCount(data, change);
    long timestamp = version.timestamp() == version.time() ? Commit.CLOCK : version.timestamp();
    beginChange(ordinal, version.isDelete() ? CellFormat.DELETE : 0, timestamp, count);
    for (int cell = 0; cell < count; cell++) {
      int from = Change.valueStart(data, change, cell);
      int to = Change.valueEnd(data, change, cell);
      if (Change.isNull(data, change, cell)) {
        putNull(version.columnId(cell));
      } else {
        beginValue(version.columnId(cell), to - from).put(data, from, to);
      }
    }
  }

  private void beginChange(int ordinal, int flags, long timestamp, int columnCount) {
    lastOrdinal = ordinal;
    ByteWriter marker = cells[Layout.FIRST];
    marker.putCount(ordinal);
    marker.putByte(flags | (timestamp == Commit.CLOCK ? 0 : CellFormat.DATED));
    if (timestamp != Commit.CLOCK) {
      marker.putLong(timestamp);
    }
    marker.putCount(columnCount);
  }

  private void putNull(int columnId) {
    cells[Layout.FIRST].putCount(columnId);
    cells[Layout.FIRST].putCount(CellFormat.NULL);
  }

  /** Returns where the value's bytes are to go. */
  private ByteWriter beginValue(int columnId, int length) {
    ByteWriter marker = cells[Layout.FIRST];
    int family = layout.familyOf(columnId);
    marker.putCount(columnId);
    if (family == Layout.FIRST) {
      marker.putCount(CellFormat.INLINE + length);
    } else {
      marker.putCount(CellFormat.ELSEWHERE);
      marker.putCount(family);
      cells[family].putCount(lastOrdinal);
      cells[family].putCount(columnId);
      cells[family].putCount(length);
    }
    return cells[family];
  }

  /** The row's cell in a family; empty if it has none there. */
  public ByteWriter cell(int family) {
    return cells[family];
  }
}
