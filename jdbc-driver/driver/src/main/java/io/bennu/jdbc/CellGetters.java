package io.bennu.jdbc;

import static java.util.Objects.requireNonNull;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.StoredForm;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.Values;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.jdbc.session.ResultShape;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.Calendar;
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
  final @Nullable Vector cell(int column) throws SQLException {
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

  final DataType type(int column) {
    return shape.type(column - 1);
  }

  private TypeKind.Category category(int column) {
    return shape.category(column - 1);
  }

  private long stored(Vector vector) {
    return ((LongVector) vector).values()[position];
  }

  /** The slow way, for a getter of another type than the column's. */
  final Object convert(int column, Vector vector, DataType target) throws SQLException {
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
    return category(column) == TypeKind.Category.INTEGER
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
    TypeKind.Category category = category(column);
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
    } else if (category(column) == TypeKind.Category.BOOLEAN) {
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
        (category(column) == TypeKind.Category.DECIMAL
            ? vector.box(type(column), position)
            : convert(column, vector, DataType.DECIMAL));
  }

  @Override
  public @Nullable String getString(int column) throws SQLException {
    Vector vector = cell(column);
    if (vector == null) {
      return null;
    }
    if (category(column) == TypeKind.Category.TEXT) {
      return text(column - 1, (BytesVector) vector);
    } else if (category(column) == TypeKind.Category.INTEGER) {
      return Long.toString(stored(vector));
    }
    DataType type = type(column);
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
    if (vector == null) {
      return null;
    }
    return (byte[])
        (category(column) == TypeKind.Category.BINARY
            ? vector.box(type(column), position)
            : convert(column, vector, DataType.VARBINARY));
  }

  final DateConverter dates(@Nullable Calendar calendar) {
    if (defaultDates == null) {
      defaultDates = DateConverter.of(phoenixMode);
    }
    return defaultDates.with(calendar);
  }

  private long epochMillis(int column, Vector vector, @Nullable Calendar calendar)
      throws SQLException {
    long zoneless;
    if (category(column) != TypeKind.Category.TEMPORAL) {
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
    if (category(column) != TypeKind.Category.TEMPORAL) {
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
}
