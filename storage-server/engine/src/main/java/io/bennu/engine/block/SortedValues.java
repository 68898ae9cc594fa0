package io.bennu.engine.block;

import io.bennu.api.catalog.Column;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Serves one pass over all {@link NewRows} in key order. Picking each value from its page would
 * wait for memory every time, so it reads a column page by page and deals the values out to their
 * places, for a window of the order at a time. One thread at a time.
 */
final class SortedValues {
  /** The windows of all columns take at most this fraction of the rows' own memory. */
  private static final int MEMORY_FRACTION = 2;

  private final NewRows block;
  private final int[] order;
  private final int[] ranks;
  private final int windowRows;
  private final Map<Integer, Window> windowsById = new HashMap<>();
  private final ColumnBuffer scratch = new ColumnBuffer();

  /** One column from a place in the order on. A last slot takes the rows that lie outside. */
  private final class Window {
    /** A long, or the start (high half) and end of some bytes in their chunk's array. */
    final long[] values = new long[windowRows + 1];

    final byte[][] dataByChunk = new byte[order.length / Chunk.ROWS + 1][];
    boolean @Nullable [] nulls;
    int start = -windowRows;

    void fill(Column column, int from) {
      start = from;
      nulls = null;
      for (int first = 0; first < order.length; first += Chunk.ROWS) {
        int count = Math.min(Chunk.ROWS, order.length - first);
        Rows chunk = new Rows(block, ChangeList.EMPTY, null, first, count);
        deal(block.read(column, chunk, scratch), first, count);
      }
    }

    private void deal(Vector vector, int first, int count) {
      if (vector instanceof BytesVector bytes) {
        dataByChunk[first / Chunk.ROWS] = bytes.data();
        for (int i = 0; i < count; i++) {
          values[slot(first + i)] = (long) bytes.start(i) << 32 | bytes.end(i);
        }
      } else {
        long[] longs = ((LongVector) vector).values();
        for (int i = 0; i < count; i++) {
          values[slot(first + i)] = longs[i];
        }
      }
      for (int i = 0; vector.nulls() != null && i < count; i++) {
        nulls = nulls == null ? new boolean[values.length] : nulls;
        nulls[slot(first + i)] = vector.isNull(i);
      }
    }

    private int slot(int row) {
      return Math.min((ranks[row] - start) & Integer.MAX_VALUE, windowRows);
    }
  }

  /** The order lists each of the block's rows once. */
  SortedValues(NewRows block, int[] order) {
    this.block = block;
    this.order = order;
    this.ranks = new int[order.length];
    for (int rank = 0; rank < order.length; rank++) {
      ranks[order[rank]] = rank;
    }
    long rowBytes = (long) Long.BYTES * Math.max(1, block.columns().size());
    long affordable = Math.max(4L * Chunk.ROWS, block.byteSize() / MEMORY_FRACTION / rowBytes);
    this.windowRows = (int) Math.min(order.length, affordable);
  }

  /** Whether the rows are a stretch of the order, of no more than a batch. */
  @SuppressWarnings("ArrayEquals") // It asks for the very array.
  boolean serves(Rows rows) {
    return rows.numbers() == order && rows.count() <= Chunk.ROWS;
  }

  Vector read(Column column, Rows rows, ColumnBuffer buffer) {
    Window window = windowsById.computeIfAbsent(column.id(), id -> new Window());
    int count = rows.count();
    if (rows.from() < window.start || rows.from() + count > window.start + windowRows) {
      window.fill(column, rows.from());
    }
    int first = rows.from() - window.start;
    boolean[] nulls = window.nulls;
    if (column.type().storedAsLong()) {
      System.arraycopy(window.values, first, buffer.longs(count), 0, count);
      if (nulls != null) {
        System.arraycopy(nulls, first, buffer.nulls(count), 0, count);
      }
      return new LongVector(buffer.longs(count), nulls == null ? null : buffer.nulls(count));
    }
    BytesVectorBuilder out = (BytesVectorBuilder) buffer.emptyGathered(column.type(), count);
    for (int i = 0; i < count; i++) {
      long bounds = window.values[first + i];
      if (nulls != null && nulls[first + i]) {
        out.appendNull();
      } else {
        out.append(
            window.dataByChunk[rows.row(i) / Chunk.ROWS], (int) (bounds >> 32), (int) bounds);
      }
    }
    return out.vector();
  }
}
