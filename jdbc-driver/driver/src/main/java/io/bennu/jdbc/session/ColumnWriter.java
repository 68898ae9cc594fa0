package io.bennu.jdbc.session;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableName;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.type.DataType;
import io.bennu.api.type.StoredForm;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.ValueSize;
import io.bennu.api.type.Values;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Converts values for one column and appends them. {@link Column#assign} decides every case; the
 * others are short cuts for values that it would leave as they are.
 */
final class ColumnWriter {
  private static final byte NO_TAG = -1;

  private final TableName table;
  private final Column column;
  private final DataType type;
  private final boolean emptyIsNull;

  /** The kind of unboxed parameter that can be stored directly. */
  private final byte directTag;

  private final long min;
  private final long max;
  private final int maxDirectLength;

  ColumnWriter(TableName table, Column column, boolean phoenixMode) {
    this.table = table;
    this.column = column;
    type = column.type();
    boolean text = type.category() == TypeKind.Category.TEXT;
    emptyIsNull = phoenixMode && (text || type.category() == TypeKind.Category.BINARY);
    directTag = switch (type.category()) {
      case INTEGER -> Parameters.LONG;
      case FLOATING -> type.kind().signed() == TypeKind.DOUBLE ? Parameters.DOUBLE : NO_TAG;
      case TEMPORAL -> Parameters.MILLIS;
      default -> NO_TAG;
    };
    min = type.storedAsLong() ? type.minLong() : 0;
    max = type.storedAsLong() ? type.maxLong() : 0;
    int limit = type.precision() == 0 ? Integer.MAX_VALUE : type.precision();
    maxDirectLength =
        text && type.kind() != TypeKind.JSON ? Math.min(limit, DataType.MAX_VALUE_BYTES) : 0;
  }

  void append(VectorBuilder out, Parameters values, int cell) {
    byte tag = values.tag(cell);
    if (tag == directTag) {
      long stored = values.number(cell);
      if (tag == Parameters.DOUBLE) {
        stored = StoredForm.fromDouble(Double.longBitsToDouble(stored));
      }
      if (stored >= min && stored <= max) {
        if (out instanceof LongVectorBuilder longs) {
          longs.append(stored);
        } else {
          appendTimestamp((BytesVectorBuilder) out, stored);
        }
        return;
      }
    }
    append(out, values.value(cell));
  }

  private static void appendTimestamp(BytesVectorBuilder out, long millis) {
    ByteWriter data = out.nextValue();
    int at = data.reserve(StoredForm.TIMESTAMP_BYTES);
    StoredForm.setTimestamp(data.array(), at, millis, 0);
    out.endValue();
  }

  void append(VectorBuilder out, @Nullable Object value) {
    if (!(value instanceof String text && appendAscii(out, text))) {
      appendConverted(out, value);
    }
  }

  private boolean appendAscii(VectorBuilder out, String text) {
    int length = text.length();
    if (length == 0 || length > maxDirectLength || text.charAt(length - 1) == ' ') {
      return false;
    }
    BytesVectorBuilder bytes = (BytesVectorBuilder) out;
    ByteWriter data = bytes.nextValue();
    int start = data.reserve(length);
    byte[] array = data.array();
    int allBits = 0;
    for (int i = 0; i < length; i++) {
      char c = text.charAt(i);
      allBits |= c;
      array[start + i] = (byte) c;
    }
    if (allBits >= 0x80) {
      data.truncate(start);
      return false;
    }
    bytes.endValue();
    return true;
  }

  private void appendConverted(VectorBuilder out, @Nullable Object value) {
    Object assigned = column.assign(table, emptyIsNull && Values.isEmpty(value) ? null : value);
    if (assigned == null || !(out instanceof BytesVectorBuilder bytes)) {
      out.appendValue(type, assigned);
      return;
    }
    byte[] stored = StoredForm.toBytes(type, assigned);
    if (stored.length > DataType.MAX_VALUE_BYTES) {
      throw ValueSize.tooLarge("A value for " + table + "." + column.name());
    }
    bytes.append(stored, 0, stored.length);
  }

  /** Appends a column of a query's result. */
  void append(VectorBuilder out, Batch rows, Vector source, DataType sourceType) {
    if (sourceType.equals(type) && !emptyIsNull && (column.nullable() || source.nulls() == null)) {
      out.append(source, rows.selection(), rows.rowCount());
      return;
    }
    for (int row = 0; row < rows.rowCount(); row++) {
      append(out, source.box(sourceType, rows.position(row)));
    }
  }
}
