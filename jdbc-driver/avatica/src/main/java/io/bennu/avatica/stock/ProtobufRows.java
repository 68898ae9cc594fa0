package io.bennu.avatica.stock;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.type.DataType;
import io.bennu.api.type.StoredForm;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import java.math.BigDecimal;
import java.util.Iterator;
import java.util.List;
import org.apache.calcite.avatica.proto.Common;
import org.apache.calcite.avatica.proto.Common.ColumnValue;
import org.apache.calcite.avatica.proto.Common.Rep;
import org.apache.calcite.avatica.proto.Common.TypedValue;
import org.jspecify.annotations.Nullable;

/** A frame's rows, encoded. Integers, floats and text go straight from their vectors. */
final class ProtobufRows implements FrameRows {
  private static final int SCALAR = ColumnValue.SCALAR_VALUE_FIELD_NUMBER;

  private final WireColumns columns;
  private final ProtobufWriter writer;

  ProtobufRows(WireColumns columns, int expectedBytes) {
    this.writer = new ProtobufWriter(expectedBytes);
    this.columns = columns;
  }

  @Override
  public void add(Batch batch, int position) {
    int row = writer.begin(Common.Frame.ROWS_FIELD_NUMBER);
    for (int column = 0; column < columns.width(); column++) {
      int cell = writer.begin(Common.Row.VALUE_FIELD_NUMBER);
      if (!copied(batch.column(column), column, position)) {
        cell(columns.serial(batch, column, position), columns.sent(column));
      }
      writer.end(cell);
    }
    writer.end(row);
  }

  /** Writes the cell, if that needs no object. */
  private boolean copied(Vector vector, int column, int position) {
    if (vector.isNull(position)) {
      return false;
    }
    DataType type = columns.stored(column);
    int value;
    switch (type.category()) {
      case INTEGER -> {
        value = begin(SCALAR, columns.sent(column).cellRep);
        writer.signed(
            TypedValue.NUMBER_VALUE_FIELD_NUMBER, ((LongVector) vector).values()[position]);
      }
      case FLOATING -> {
        value = begin(SCALAR, Rep.DOUBLE);
        writer.floating(
            TypedValue.DOUBLE_VALUE_FIELD_NUMBER,
            StoredForm.toDouble(((LongVector) vector).values()[position]));
      }
      case TEXT -> {
        BytesVector text = (BytesVector) vector;
        value = begin(SCALAR, Rep.STRING);
        writer.bytes(
            TypedValue.STRING_VALUE_FIELD_NUMBER,
            text.data(),
            text.start(position),
            text.end(position));
      }
      default -> {
        return false;
      }
    }
    writer.end(value);
    return true;
  }

  private int begin(int field, Rep rep) {
    int start = writer.begin(field);
    writer.unsigned(TypedValue.TYPE_FIELD_NUMBER, rep.getNumber());
    return start;
  }

  private void cell(@Nullable Object serial, WireType type) {
    if (serial instanceof List<?> elements) {
      elements.forEach(element -> scalar(ColumnValue.ARRAY_VALUE_FIELD_NUMBER, element, type));
      writer.unsigned(ColumnValue.HAS_ARRAY_VALUE_FIELD_NUMBER, 1);
    } else {
      scalar(SCALAR, serial, type);
    }
  }

  private void scalar(int field, @Nullable Object serial, WireType type) {
    int value = begin(field, serial == null ? Rep.NULL : type.cellRep);
    if (serial == null) {
      writer.unsigned(TypedValue.NULL_FIELD_NUMBER, 1);
    } else if (serial instanceof Boolean truth) {
      writer.unsigned(TypedValue.BOOL_VALUE_FIELD_NUMBER, truth ? 1 : 0);
    } else if (serial instanceof byte[] binary) {
      writer.bytes(TypedValue.BYTES_VALUE_FIELD_NUMBER, binary);
    } else if (serial instanceof Double floating) {
      writer.floating(TypedValue.DOUBLE_VALUE_FIELD_NUMBER, floating);
    } else if (serial instanceof BigDecimal decimal) {
      writer.bytes(TypedValue.STRING_VALUE_FIELD_NUMBER, decimal.toPlainString().getBytes(UTF_8));
    } else if (serial instanceof Number whole) {
      writer.signed(TypedValue.NUMBER_VALUE_FIELD_NUMBER, whole.longValue());
    } else {
      writer.bytes(TypedValue.STRING_VALUE_FIELD_NUMBER, ((String) serial).getBytes(UTF_8));
    }
    writer.end(value);
  }

  @Override
  public long bytes() {
    return writer.out.size();
  }

  /** Adds the rows to the frame that is being written. */
  void writeTo(ProtobufWriter frame) {
    frame.out.put(writer.out.array(), 0, writer.out.size());
  }

  /** Avatica's Frame wants an Iterable, though only its own encoders would read it. */
  @Override
  public Iterator<Object> iterator() {
    throw new UnsupportedOperationException("the rows are already encoded");
  }
}
