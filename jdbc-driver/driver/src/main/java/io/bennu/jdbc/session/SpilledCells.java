package io.bennu.jdbc.session;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ValueCodec;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.exec.spill.SpilledRows;
import io.bennu.jdbc.buffer.Overflow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The first cells of a batch of {@link Parameters}, in a temporary file. */
final class SpilledCells implements Parameters.Spill {
  /** A cell's tag, its number, and its boxed value by {@link ValueCodec}. */
  private static final List<DataType> CELL =
      List.of(DataType.BIGINT, DataType.BIGINT, DataType.VARBINARY);

  private final Overflow overflow = new Overflow(0);
  private final SpilledRows cells = overflow.newRows();
  private Batch chunk = new BatchBuilder(CELL, 0).batch();
  private long chunkStart;

  @Override
  public void append(Parameters rows) {
    int count = rows.rowCount() * rows.width();
    BatchBuilder out = new BatchBuilder(CELL, count);
    BytesVectorBuilder values = (BytesVectorBuilder) out.column(2);
    for (int cell = 0; cell < count; cell++) {
      boolean isBoxed = rows.tag(cell) == Parameters.BOXED;
      ((LongVectorBuilder) out.column(0)).append(rows.tag(cell));
      ((LongVectorBuilder) out.column(1)).append(isBoxed ? 0 : rows.number(cell));
      if (isBoxed) {
        ValueCodec.write(rows.value(cell), values.nextValue());
      }
      values.endValue();
      out.endRow();
    }
    cells.append(out.batch());
  }

  /** Loads the cell's chunk, and returns its position there. */
  private int seek(int cell) {
    if (cell < chunkStart || cell >= chunkStart + chunk.size()) {
      int number = cells.chunkOf(cell);
      chunk = cells.chunks().get(number);
      chunkStart = cells.firstRow(number);
    }
    return (int) (cell - chunkStart);
  }

  byte tag(int cell) {
    int position = seek(cell);
    return (byte) ((LongVector) chunk.column(0)).values()[position];
  }

  long number(int cell) {
    int position = seek(cell);
    return ((LongVector) chunk.column(1)).values()[position];
  }

  @Nullable
  Object boxed(int cell) {
    int position = seek(cell);
    BytesVector values = (BytesVector) chunk.column(2);
    return ValueCodec.read(
        new ByteReader(values.data(), values.start(position), values.end(position)));
  }

  @Override
  public void close() {
    overflow.close();
  }
}
