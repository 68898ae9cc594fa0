package io.bennu.jdbc;

import static java.util.Objects.requireNonNull;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.JavaObjects;
import io.bennu.api.type.StoredForm;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.Values;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.jdbc.session.ResultShape;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.Calendar;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The getters of a result set. The common ones read straight from the batch's vectors. */
abstract class CellGetters extends BaseResultSet {
  private static final DataType TINYINT = DataType.of(TypeKind.TINYINT);
  private static final DataType SMALLINT = DataType.of(TypeKind.SMALLINT);
  private static final DataType FLOAT = DataType.of(TypeKind.FLOAT);

  final ResultShape shape;
  private final boolean phoenixMode;

  /** Null unless there is a current row. */
  @Nullable
  Batch batch;

  long batchNumber;
  int position;
  private boolean wasNull;
  private @Nullable TextReader @Nullable [] textReaders;
  private @Nullable DateConverter defaultDates;

  CellGetters(ResultShape shape, boolean phoenixMode) {
    this.shape = shape;
    this.phoenixMode = phoenixMode;
  }

  /** The vector that holds the cell, or null if the cell is NULL. */
  private @Nullable Vector cell(int column) throws SQLException {
    Batch current = batch;
    if (current == null) {
      checkOpen();
      throw Errors.of(
          SqlError.BAD_CURSOR_STATE,
          "There is no current row. Read only after next() returns true.");
    }
    int index = Errors.index(column, shape.width(), "column");
    try {
      Vector vector = current.column(index);
      wasNull = vector.isNull(position);
      return wasNull ? null : vector;
    } catch (RuntimeException e) {
      throw Errors.translate(e);
    }
  }

  private DataType type(int column) {
    return shape.type(column - 1);
  }

  private long stored(Vector vector) {
    return ((LongVector) vector).values()[position];
  }

  /** The slow way, for a getter of another type than the column's. */
  private Object convert(int column, Vector vector, DataType target) throws SQLException {
    try {
      Object value = requireNonNull(vector.box(type(column), position));
      if (target.category() == TypeKind.Category.INTEGER && value instanceof Number) {
        value =
            ((BigDecimal) Values.assign(DataType.DECIMAL, value)).setScale(0, RoundingMode.DOWN);
      } else if (target.kind() == TypeKind.DECIMAL
          && type(column).kind().signed() == TypeKind.FLOAT) {
        value = Float.toString(((Double) value).floatValue());
      }
      return Values.cast(target, value);
    } catch (BennuException e) {
      throw Errors.translate(e.at("Column " + shape.column(column - 1).label()));
    }
  }

  @Override
  public boolean wasNull() throws SQLException {
    checkOpen();
    return wasNull;
  }

  @Override
  public long getLong(int column) throws SQLException {
    Vector vector = cell(column);
    if (vector == null) {
      return 0;
    }
    return type(column).category() == TypeKind.Category.INTEGER
        ? stored(vector)
        : (Long) convert(column, vector, DataType.BIGINT);
  }

  /** Fails, by way of the conversion, if the value does not fit. */
  private long narrow(int column, DataType target) throws SQLException {
    return (Long) convert(column, requireNonNull(cell(column)), target);
  }

  @Override
  public int getInt(int column) throws SQLException {
    long value = getLong(column);
    return (int) (value == (int) value ? value : narrow(column, DataType.INTEGER));
  }

  @Override
  public short getShort(int column) throws SQLException {
    long value = getLong(column);
    return (short) (value == (short) value ? value : narrow(column, SMALLINT));
  }

  @Override
  public byte getByte(int column) throws SQLException {
    long value = getLong(column);
    return (byte) (value == (byte) value ? value : narrow(column, TINYINT));
  }

  @Override
  public double getDouble(int column) throws SQLException {
    Vector vector = cell(column);
    if (vector == null) {
      return 0;
    }
    TypeKind.Category category = type(column).category();
    if (category == TypeKind.Category.FLOATING) {
      return StoredForm.toDouble(stored(vector));
    }
    return category == TypeKind.Category.INTEGER
        ? (double) stored(vector)
        : (Double) convert(column, vector, DataType.DOUBLE);
  }

  @Override
  public float getFloat(int column) throws SQLException {
    float value = (float) getDouble(column);
    return Float.isInfinite(value)
        ? ((Double) convert(column, requireNonNull(cell(column)), FLOAT)).floatValue()
        : value;
  }

  @Override
  public boolean getBoolean(int column) throws SQLException {
    Vector vector = cell(column);
    if (vector == null) {
      return false;
    } else if (type(column).category() == TypeKind.Category.BOOLEAN) {
      return stored(vector) != 0;
    }
    return type(column).kind().isNumeric()
        ? getDouble(column) != 0
        : (Boolean) convert(column, vector, DataType.BOOLEAN);
  }

  @Override
  public @Nullable BigDecimal getBigDecimal(int column) throws SQLException {
    Vector vector = cell(column);
    if (vector == null) {
      return null;
    }
    return (BigDecimal)
        (type(column).category() == TypeKind.Category.DECIMAL
            ? vector.box(type(column), position)
            : convert(column, vector, DataType.DECIMAL));
  }

  @Override
  public @Nullable String getString(int column) throws SQLException {
    Vector vector = cell(column);
    if (vector == null) {
      return null;
    }
    DataType type = type(column);
    if (type.category() == TypeKind.Category.TEXT) {
      return text(column - 1, (BytesVector) vector);
    }
    return Values.toText(type, requireNonNull(vector.box(type, position)));
  }

  private String text(int index, BytesVector vector) {
    int rowCount = requireNonNull(batch).rowCount();
    if (rowCount == 1) {
      return TextReader.decode(vector, position);
    }
    if (textReaders == null) {
      textReaders = new TextReader[shape.width()];
    }
    TextReader reader = textReaders[index];
    if (reader == null) {
      reader = new TextReader();
      textReaders[index] = reader;
    }
    return reader.read(batchNumber, rowCount, vector, position);
  }

  @Override
  public byte @Nullable [] getBytes(int column) throws SQLException {
    Vector vector = cell(column);
    return vector == null ? null : (byte[]) convert(column, vector, DataType.VARBINARY);
  }

  abstract BennuConnection connection();

  @Override
  public @Nullable Array getArray(int column) throws SQLException {
    Vector vector = cell(column);
    if (vector == null) {
      return null;
    }
    DataType type = type(column).isArray() ? type(column) : DataType.arrayOf(DataType.VARCHAR);
    List<?> elements =
        (List<?>) (type(column).isArray() ? vector.box(type, position) : convert(column, vector, type));
    return new BennuArray(connection(), type.elementType(), requireNonNull(elements), dates(null));
  }

  private DateConverter dates(@Nullable Calendar calendar) {
    if (defaultDates == null) {
      defaultDates = DateConverter.of(phoenixMode);
    }
    return defaultDates.with(calendar);
  }

  private long epochMillis(int column, Vector vector, @Nullable Calendar calendar)
      throws SQLException {
    long zoneless;
    if (type(column).category() != TypeKind.Category.TEMPORAL) {
      zoneless = ((Instant) convert(column, vector, DataType.TIMESTAMP)).toEpochMilli();
    } else if (vector instanceof BytesVector bytes) {
      zoneless = StoredForm.timestampMillis(bytes.data(), bytes.start(position));
    } else {
      zoneless = stored(vector);
    }
    return dates(calendar).toEpoch(zoneless);
  }

  @Override
  public @Nullable Timestamp getTimestamp(int column, @Nullable Calendar calendar)
      throws SQLException {
    Vector vector = cell(column);
    if (vector == null) {
      return null;
    }
    int nanos = 0;
    if (type(column).category() != TypeKind.Category.TEMPORAL) {
      Instant parsed = (Instant) convert(column, vector, DataType.TIMESTAMP);
      nanos = JavaValues.nanosOfMilli(parsed.get(ChronoField.NANO_OF_SECOND));
    } else if (vector instanceof BytesVector bytes) {
      nanos = StoredForm.timestampNanos(bytes.data(), bytes.start(position));
    }
    return JavaValues.timestamp(epochMillis(column, vector, calendar), nanos);
  }

  @Override
  public @Nullable Date getDate(int column, @Nullable Calendar calendar) throws SQLException {
    Vector vector = cell(column);
    return vector == null ? null : new Date(epochMillis(column, vector, calendar));
  }

  @Override
  public @Nullable Time getTime(int column, @Nullable Calendar calendar) throws SQLException {
    Vector vector = cell(column);
    return vector == null ? null : new Time(epochMillis(column, vector, calendar));
  }

  @Override
  public @Nullable Object getObject(int column) throws SQLException {
    if (cell(column) == null) {
      return null;
    }
    return read(column, JavaValues.defaultClass(type(column)));
  }

  @Override
  @SuppressWarnings("unchecked") // Class.cast refuses the primitive classes.
  public <T> @Nullable T getObject(int column, Class<T> target) throws SQLException {
    Class<?> boxed = Errors.required(target, "The class");
    if (cell(column) == null) {
      return null;
    }
    boxed = JavaObjects.boxed(boxed);
    Class<?> usual = JavaValues.defaultClass(type(column));
    return (T) read(column, boxed.isAssignableFrom(usual) ? usual : boxed);
  }

  /** The cell is not NULL. */
  private @Nullable Object read(int column, Class<?> target) throws SQLException {
    if (target == String.class) {
      return getString(column);
    } else if (target == Long.class) {
      return getLong(column);
    } else if (target == Integer.class) {
      return getInt(column);
    } else if (target == Double.class) {
      return getDouble(column);
    } else if (target == Timestamp.class || target == java.util.Date.class) {
      return getTimestamp(column);
    } else if (target == BigDecimal.class) {
      return getBigDecimal(column);
    } else if (target == Date.class) {
      return getDate(column);
    } else if (target == Time.class) {
      return getTime(column);
    } else if (target == Boolean.class) {
      return getBoolean(column);
    } else if (target == Float.class) {
      return getFloat(column);
    } else if (target == Short.class) {
      return getShort(column);
    } else if (target == Byte.class) {
      return getByte(column);
    } else if (target == byte[].class) {
      return getBytes(column);
    } else if (target == BigInteger.class) {
      return requireNonNull(getBigDecimal(column)).toBigInteger();
    } else if (target == UUID.class) {
      return convert(column, requireNonNull(cell(column)), DataType.UUID);
    } else if (target == Array.class) {
      return getArray(column);
    } else if (target == Clob.class || target == NClob.class) {
      return getNClob(column);
    } else if (target == Blob.class) {
      return getBlob(column);
    } else if (target.isArray() && type(column).isArray()) {
      return elements(column, target.componentType());
    } else if (JavaObjects.TIMES.contains(target)) {
      Instant zoneless =
          (Instant) convert(column, requireNonNull(cell(column)), DataType.TIMESTAMP);
      return Errors.guard(() -> JavaObjects.toTime(target, zoneless, dates(null).zoneId()));
    }
    throw Errors.of(
        SqlError.BAD_CAST,
        "Column %s is a %s, which cannot be read as a %s."
            .formatted(shape.column(column - 1).label(), type(column), target.getTypeName()));
  }

  private Object elements(int column, Class<?> component) throws SQLException {
    BennuArray array = (BennuArray) requireNonNull(getArray(column));
    Object elements = java.lang.reflect.Array.newInstance(component, array.elements().size());
    try (ResultSet rows = array.getResultSet()) {
      while (rows.next()) {
        Object element = rows.getObject(2, component);
        if (element == null && component.isPrimitive()) {
          throw Errors.of(
              SqlError.BAD_CAST, "The array holds a NULL, which a " + component + "[] cannot.");
        }
        java.lang.reflect.Array.set(elements, rows.getRow() - 1, element);
      }
    }
    return elements;
  }
}
