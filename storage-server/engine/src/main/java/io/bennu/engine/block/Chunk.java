package io.bennu.engine.block;

import io.bennu.api.catalog.Column;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import org.jspecify.annotations.Nullable;

/**
 * The values of up to {@link #ROWS} consecutive {@link NewRows}. A full chunk is packed into the
 * same pages as a group has. A column that it has no values of reads as its default. Immutable.
 */
final class Chunk {
  static final int ROWS = Batch.MAX_ROWS;

  /** Longer values than this allows are left as they are: packing would copy them for little. */
  private static final int MAX_PACKED_BYTES = 128 * ROWS;

  private static final @Nullable Page[] NO_PAGES = {};
  private static final @Nullable ValueBounds[] NO_BOUNDS = {};

  private final @Nullable Page[] pagesById;
  private final @Nullable Vector[] vectorsById;
  private final @Nullable ValueBounds[] boundsById;
  private final long byteSize;

  /** A chunk that is still being filled. */
  Chunk(@Nullable Vector[] vectorsById, long byteSize) {
    this(NO_PAGES, NO_BOUNDS, vectorsById, byteSize);
  }

  private Chunk(
      @Nullable Page[] pagesById,
      @Nullable ValueBounds[] boundsById,
      @Nullable Vector[] vectorsById,
      long byteSize) {
    this.boundsById = boundsById;
    this.pagesById = pagesById;
    this.vectorsById = vectorsById;
    this.byteSize = byteSize;
  }

  /** For a chunk that is full. */
  Chunk packed() {
    @Nullable Page[] pages = new Page[vectorsById.length];
    @Nullable Vector[] plain = new Vector[vectorsById.length];
    @Nullable ValueBounds[] bounds = new ValueBounds[vectorsById.length];
    PageWriter writer = new PageWriter();
    ByteWriter out = new ByteWriter(2 * Long.BYTES * ROWS);
    long bytes = 0;
    for (int id = 0; id < vectorsById.length; id++) {
      Vector vector = vectorsById[id];
      if (vector instanceof BytesVector values && values.end(ROWS - 1) > MAX_PACKED_BYTES) {
        plain[id] = vector;
        bytes += values.data().length + (long) Integer.BYTES * values.offsets().length;
      } else if (vector != null) {
        out.truncate(0);
        writer.write(vector, ROWS, out);
        Page page = new Page(new ByteReader(out.array()), ROWS);
        pages[id] = page;
        bounds[id] = new ValueBounds(writer.min(), writer.max(), vector.nulls() != null);
        bytes += page.byteSize();
      }
    }
    return new Chunk(pages, bounds, plain, bytes);
  }

  long byteSize() {
    return byteSize;
  }

  /** About what one column takes, given how many rows the chunk has. */
  long byteSize(int columnId, int rows) {
    Page page = page(columnId);
    Vector vector = vector(columnId);
    if (page != null) {
      return page.byteSize();
    } else if (vector instanceof BytesVector values) {
      return values.end(rows - 1) + (long) Integer.BYTES * rows;
    }
    return vector == null ? 0 : (long) Long.BYTES * rows;
  }

  ValueBounds bounds(int columnId) {
    ValueBounds bounds = columnId < boundsById.length ? boundsById[columnId] : null;
    return bounds == null ? ValueBounds.UNKNOWN : bounds;
  }

  private @Nullable Page page(int columnId) {
    return columnId < pagesById.length ? pagesById[columnId] : null;
  }

  private @Nullable Vector vector(int columnId) {
    return columnId < vectorsById.length ? vectorsById[columnId] : null;
  }

  /** The rows are numbered within the chunk. */
  Vector read(Column column, Rows rows, ColumnBuffer buffer) {
    Page page = page(column.id());
    if (page != null) {
      return page.read(rows, buffer);
    }
    Vector all = vector(column.id());
    int count = rows.count();
    if (all == null) {
      return buffer.defaults(column, count);
    }
    boolean[] nulls = all.nulls() == null ? null : buffer.nulls(count);
    for (int i = 0; nulls != null && i < count; i++) {
      nulls[i] = all.isNull(rows.row(i));
    }
    if (all instanceof BytesVector bytes) {
      return new BytesVector(
          bytes.data(), bytes.offsets(), bytes.entryCount(), buffer.rowNumbers(rows), nulls);
    }
    long[] source = ((LongVector) all).values();
    long[] values = buffer.longs(count);
    for (int i = 0; i < count; i++) {
      values[i] = source[rows.row(i)];
    }
    return new LongVector(values, nulls);
  }

  void appendTo(Column column, int row, VectorBuilder out) {
    Page page = page(column.id());
    if (page != null) {
      page.appendTo(row, out);
      return;
    }
    Vector all = vector(column.id());
    if (all != null) {
      out.append(all, row);
    } else {
      out.appendValue(column.type(), column.defaultValue());
    }
  }
}
