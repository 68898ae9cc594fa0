package io.bennu.engine.compaction;

import io.bennu.api.io.ByteWriter;
import io.bennu.engine.block.Change;
import io.bennu.engine.block.Stamp;
import java.util.Arrays;

/** One {@link Change}. */
@SuppressWarnings("ArrayRecordComponent") // A view, never compared.
record Version(byte[] data, int start) {
  long timestamp() {
    return Change.timestamp(data, start);
  }

  long commit() {
    return Change.commit(data, start);
  }

  boolean isDelete() {
    return Change.isDelete(data, start);
  }

  int byteSize() {
    return Change.end(data, start) - start;
  }

  int[] columnIds() {
    int[] ids = new int[Change.cellCount(data, start)];
    Arrays.setAll(ids, cell -> Change.columnId(data, start, cell));
    return ids;
  }

  /** The same upsert with only the first {@code count} of these cells. */
  Version withCells(int[] cells, int count) {
    ByteWriter out = new ByteWriter(64);
    Change.begin(out, new Stamp(timestamp(), commit(), false), false, count);
    for (int cell = 0; cell < count; cell++) {
      Change.copyCell(out, cell, data, start, cells[cell]);
    }
    return new Version(out.array(), 0);
  }
}
