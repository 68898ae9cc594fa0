package io.bennu.exec.expr;

import io.bennu.api.io.ByteWriter;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import io.bennu.exec.batch.Gather;
import org.jspecify.annotations.Nullable;

/** Takes a value for each row of a batch in turn, and puts them at the rows' positions. */
final class RowResults {

  /** Writes the bytes of the value at a position. Returns false, having written none, for NULL. */
  interface Writer {
    boolean write(int position, ByteWriter out);
  }

  private final DataType type;
  private final VectorBuilder values;
  private final BufferSize size;
  private final Gather spread = new Gather();
  private int[] rowAtPosition = Buffers.NO_INTS;

  /** For values that are always short. */
  RowResults(DataType type) {
    this(type, new Bindings(null));
  }

  RowResults(DataType type, Bindings bindings) {
    this.size = new BufferSize(bindings);
    this.type = type;
    this.values = VectorBuilder.of(type, 1);
  }

  /** The result is valid until the next call. */
  Vector ofBoxed(Batch rows, RowExpr expr, Bindings bindings) {
    values.truncate(0);
    for (int row = 0; row < rows.rowCount(); row++) {
      values.appendValue(type, expr.evaluate(bindings, rows, rows.position(row)));
      size.note(values.byteSize(), rows);
    }
    return atPositions(rows);
  }

  /** Likewise for a type that is stored as bytes. The writer is not asked where a flag is set. */
  Vector ofBytes(Batch rows, boolean @Nullable [] nulls, Writer writer) {
    BytesVectorBuilder bytes = (BytesVectorBuilder) values;
    bytes.truncate(0);
    ByteWriter out = bytes.nextValue();
    int[] positions = Batches.positions(rows);
    for (int row = 0, count = rows.rowCount(); row < count; row++) {
      int position = positions[row];
      if ((nulls == null || !nulls[position]) && writer.write(position, out)) {
        bytes.endValue();
      } else {
        bytes.appendNull();
      }
      size.note(out.size(), rows);
    }
    return atPositions(rows);
  }

  private Vector atPositions(Batch rows) {
    if (rows.selection() == null && rows.rowCount() == rows.size()) {
      return values.vector();
    }
    rowAtPosition = Buffers.fit(rowAtPosition, rows.size());
    Batches.rowAtEachPosition(rows, rowAtPosition);
    return spread.pick(values.vector(), rowAtPosition, rows.size());
  }
}
