package io.bennu.api.cell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableName;
import io.bennu.api.error.BennuException;
import io.bennu.api.io.Bytes;
import io.bennu.api.type.CellValues;
import io.bennu.api.type.DataType;
import io.bennu.api.type.PhoenixBytes;
import io.bennu.api.type.StoredForm;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.Values;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/**
 * A cell's value apart from any column: bytes, and a number for the type that wrote them. The bytes
 * are the {@link StoredForm}, with a long in 8 bytes.
 *
 * <pre>
 * type  the kind's place in {@link #KINDS} + 256 if it is an array's + 512 × scale + 65536 × precision
 * </pre>
 */
public final class StoredCells {
  /** The type of a raw table's cells. */
  public static final long UNTYPED = -1;

  /** On disk, so a new kind goes last. */
  private static final List<TypeKind> KINDS = List.of(
      TypeKind.BOOLEAN,
      TypeKind.TINYINT,
      TypeKind.SMALLINT,
      TypeKind.INTEGER,
      TypeKind.BIGINT,
      TypeKind.FLOAT,
      TypeKind.DOUBLE,
      TypeKind.DECIMAL,
      TypeKind.CHAR,
      TypeKind.VARCHAR,
      TypeKind.BINARY,
      TypeKind.VARBINARY,
      TypeKind.VARBINARY_ENCODED,
      TypeKind.DATE,
      TypeKind.TIME,
      TypeKind.TIMESTAMP,
      TypeKind.JSON,
      TypeKind.UUID,
      TypeKind.UNSIGNED_TINYINT,
      TypeKind.UNSIGNED_SMALLINT,
      TypeKind.UNSIGNED_INT,
      TypeKind.UNSIGNED_LONG,
      TypeKind.UNSIGNED_FLOAT,
      TypeKind.UNSIGNED_DOUBLE,
      TypeKind.UNSIGNED_DATE,
      TypeKind.UNSIGNED_TIME,
      TypeKind.UNSIGNED_TIMESTAMP);

  private static final int ARRAY = 1 << 8;
  private static final int SCALE_SHIFT = 9;
  private static final int PRECISION_SHIFT = 16;

  private StoredCells() {}

  public static long numberOf(DataType type) {
    return type.isArray()
        ? numberOf(type.elementType()) | ARRAY
        : KINDS.indexOf(type.kind())
            | (long) type.scale() << SCALE_SHIFT
            | (long) type.precision() << PRECISION_SHIFT;
  }

  public static DataType typeOf(long number) {
    if (number == UNTYPED) {
      return DataType.VARBINARY;
    }
    DataType type = new DataType(
        KINDS.get((int) (number & (ARRAY - 1))),
        (int) (number >> PRECISION_SHIFT),
        (int) (number & ((1 << PRECISION_SHIFT) - 1)) >> SCALE_SHIFT);
    return (number & ARRAY) == 0 ? type : DataType.arrayOf(type);
  }

  /** Appends the bytes of a value that is not NULL. */
  public static void store(Vector values, int position, BytesVectorBuilder out) {
    if (values instanceof LongVector longs) {
      out.nextValue().putLong(longs.values()[position]);
      out.endValue();
    } else {
      out.append(values, position);
    }
  }

  /** The {@link Values canonical value} of stored bytes. */
  public static Object box(DataType type, BytesVector stored, int position) {
    return type.storedAsLong()
        ? StoredForm.box(type, Bytes.getLong(stored.data(), stored.start(position)))
        : StoredForm.box(type, stored.data(), stored.start(position), stored.end(position));
  }

  /** Reads the cells of one qualifier as a column's type. */
  public static final class Reader {
    private final TableName table;
    private final Column column;
    private final long wanted;

    public Reader(TableName table, Column column) {
      this.table = table;
      this.column = column;
      this.wanted = numberOf(column.type());
    }

    /** Converts by {@link CellValues}, and names the column if that fails. */
    public void append(BytesVector stored, int position, long type, VectorBuilder out) {
      if (type == wanted && out instanceof LongVectorBuilder longs) {
        longs.append(Bytes.getLong(stored.data(), stored.start(position)));
      } else if (type == wanted || (type == UNTYPED && column.type().equals(DataType.VARBINARY))) {
        out.append(stored, position);
      } else {
        DataType written = typeOf(type);
        out.appendValue(
            column.type(), convert(table, box(written, stored, position), written, column));
      }
    }
  }

  /** The value of each row of a batch, in their order, as another column's type. */
  public static VectorBuilder convert(
      TableName table, Vector values, DataType type, Batch rows, Column to) {
    VectorBuilder out = VectorBuilder.of(to.type(), rows.rowCount());
    for (int row = 0; row < rows.rowCount(); row++) {
      Object value = values.box(type, rows.position(row));
      out.appendValue(to.type(), value == null ? null : convert(table, value, type, to));
    }
    return out;
  }

  private static Object convert(TableName table, Object value, DataType written, Column to) {
    try {
      return CellValues.convert(written, value, to.type());
    } catch (BennuException e) {
      throw e.at("Cell %s.%s of %s, written as %s and taken as %s"
          .formatted(to.family(), to.name(), table, written, to.type()));
    }
  }

  /** The vector of {@link Cells#VALUE}, {@link Cells#TEXT} or {@link Cells#TYPE} for some cells. */
  public static Vector show(int columnId, BytesVector stored, long[] types, int count) {
    BytesVectorBuilder out = new BytesVectorBuilder(count);
    DataType type = DataType.VARBINARY;
    for (int cell = 0; cell < count; cell++) {
      if (cell == 0 || types[cell] != types[cell - 1]) {
        type = typeOf(types[cell]);
      }
      if (columnId == Cells.TYPE.id()) {
        out.appendValue(DataType.VARCHAR, types[cell] == UNTYPED ? null : type.toString());
      } else if (type.equals(DataType.VARCHAR)) {
        out.append(stored, cell);
      } else if (columnId == Cells.VALUE.id()) {
        out.appendValue(DataType.VARBINARY, PhoenixBytes.of(type, box(type, stored, cell)));
      } else {
        out.appendValue(DataType.VARCHAR, text(type, box(type, stored, cell)));
      }
    }
    return out.vector();
  }

  private static String text(DataType type, Object value) {
    if (!(value instanceof byte[] bytes)) {
      return Values.toText(type, value);
    }
    String text = new String(bytes, UTF_8);
    return Arrays.equals(text.getBytes(UTF_8), bytes)
        ? text
        : "\\x" + HexFormat.of().formatHex(bytes);
  }
}
