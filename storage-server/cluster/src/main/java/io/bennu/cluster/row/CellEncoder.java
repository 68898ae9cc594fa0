package io.bennu.cluster.row;

import io.bennu.api.Commit;
import io.bennu.api.Write;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.engine.tablet.KeyedWrite;
import java.util.Arrays;

/** Makes the tentative cells of one row after another, in {@link CellFormat}. One thread. */
public final class CellEncoder {
  private final Layout layout;
  private final ByteWriter[] cells;

  public CellEncoder(Layout layout) {
    this.layout = layout;
    this.cells = new ByteWriter[layout.families().size()];
    Arrays.setAll(cells, family -> new ByteWriter(64));
  }

  public void beginRow() {
    for (ByteWriter cell : cells) {
      cell.truncate(0);
    }
    cells[Layout.FIRST].putLong(CellFormat.TENTATIVE);
  }

  /** Adds the transaction's next change to the row. The timestamp may be {@link Commit#CLOCK}. */
  public void add(int ordinal, KeyedWrite write, int row, long timestamp) {
    ByteWriter marker = cells[Layout.FIRST];
    boolean deletes = write.kind() == Write.Kind.DELETE;
    marker.putCount(ordinal);
    marker.putByte((deletes ? CellFormat.DELETE : 0)
        | (write.erases() ? CellFormat.ERASE : 0)
        | (timestamp == Commit.CLOCK ? 0 : CellFormat.DATED));
    if (timestamp != Commit.CLOCK) {
      marker.putLong(timestamp);
    }
    int[] ids = write.columnsSet();
    marker.putCount(ids.length);
    for (int cell = 0; cell < ids.length; cell++) {
      Vector values = write.valuesSet(cell);
      int family = layout.familyOf(ids[cell]);
      marker.putCount(ids[cell]);
      if (values.isNull(row)) {
        marker.putCount(CellFormat.NULL);
      } else if (family == Layout.FIRST) {
        putValue(values, row, CellFormat.INLINE, marker);
      } else {
        marker.putCount(CellFormat.ELSEWHERE);
        marker.putCount(family);
        cells[family].putCount(ordinal);
        cells[family].putCount(ids[cell]);
        putValue(values, row, 0, cells[family]);
      }
    }
  }

  private static void putValue(Vector values, int row, int lengthPlus, ByteWriter out) {
    if (values instanceof BytesVector bytes) {
      out.putCount(lengthPlus + bytes.end(row) - bytes.start(row));
      out.put(bytes.data(), bytes.start(row), bytes.end(row));
    } else {
      out.putCount(lengthPlus + Long.BYTES);
      out.putLong(((LongVector) values).values()[row]);
    }
  }

  /** The row's cell in a family; empty if it has none there. */
  public ByteWriter cell(int family) {
    return cells[family];
  }
}
