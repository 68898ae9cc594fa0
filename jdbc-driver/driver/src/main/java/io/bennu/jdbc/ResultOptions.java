package io.bennu.jdbc;

import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.jdbc.session.ResultShape;

/** The limits that a statement sets on its results. A limit of 0 is none. */
record ResultOptions(long maxRows, int maxFieldBytes) {
  static final ResultOptions DEFAULT = new ResultOptions(0, 0);

  /** The rows, with their text and binary values cut to the limit. */
  Batch cutFields(Batch rows, ResultShape shape) {
    if (maxFieldBytes == 0) {
      return rows;
    }
    BatchBuilder out = new BatchBuilder(shape.types(), rows.rowCount());
    for (int row = 0; row < rows.rowCount(); row++) {
      for (int i = 0; i < shape.width(); i++) {
        appendCut(out.column(i), shape.type(i), rows.column(i), rows.position(row));
      }
      out.endRow();
    }
    return out.batch();
  }

  private void appendCut(VectorBuilder out, DataType type, Vector column, int position) {
    boolean text = TypeInfo.isText(type) && type.kind() != TypeKind.JSON;
    if (column.isNull(position) || !(text || type.category() == TypeKind.Category.BINARY)) {
      out.append(column, position);
      return;
    }
    BytesVector values = (BytesVector) column;
    int start = values.start(position);
    int whole = values.end(position);
    int end = start + Math.min(maxFieldBytes, whole - start);
    while (text && end < whole && continuesCharacter(values.data()[end])) {
      end--;
    }
    ((BytesVectorBuilder) out).append(values.data(), start, end);
  }

  private static boolean continuesCharacter(byte utf8) {
    return (utf8 & 0xC0) == 0x80;
  }
}
