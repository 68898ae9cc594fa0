package io.bennu.jdbc;

import static java.util.Objects.requireNonNull;

import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.JavaObjects;
import io.bennu.api.vector.Vector;
import io.bennu.jdbc.session.ResultShape;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URL;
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
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The getters of a result set that give a value as an object of some class. */
abstract class ObjectGetters extends CellGetters {
  ObjectGetters(ResultShape shape, boolean phoenixMode) {
    super(shape, phoenixMode);
  }

  abstract BennuConnection connection();

  @Override
  public @Nullable Array getArray(int column) throws SQLException {
    Vector vector = cell(column);
    if (vector == null) {
      return null;
    }
    DataType type = type(column).isArray() ? type(column) : DataType.arrayOf(DataType.VARCHAR);
    List<?> elements = (List<?>)
        (type(column).isArray() ? vector.box(type, position) : convert(column, vector, type));
    return new BennuArray(connection(), type.elementType(), requireNonNull(elements), dates(null));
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
    }
    return readUnusual(column, target);
  }

  private @Nullable Object readUnusual(int column, Class<?> target) throws SQLException {
    if (target == BigInteger.class) {
      return requireNonNull(getBigDecimal(column)).toBigInteger();
    } else if (target == UUID.class) {
      return convert(column, requireNonNull(cell(column)), DataType.UUID);
    } else if (target == Array.class) {
      return getArray(column);
    } else if (target == Clob.class || target == NClob.class) {
      return getNClob(column);
    } else if (target == Blob.class) {
      return getBlob(column);
    } else if (target == InputStream.class) {
      return getBinaryStream(column);
    } else if (target == Reader.class) {
      return getCharacterStream(column);
    } else if (target == URL.class) {
      return getURL(column);
    } else if (target == Character.class && requireNonNull(getString(column)).length() == 1) {
      return requireNonNull(getString(column)).charAt(0);
    } else if (target == Calendar.class || target == GregorianCalendar.class) {
      Calendar calendar = new GregorianCalendar();
      calendar.setTime(getTimestamp(column));
      return calendar;
    } else if (target == OffsetTime.class) {
      return requireNonNull(getObject(column, OffsetDateTime.class)).toOffsetTime();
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
    Object elements =
        java.lang.reflect.Array.newInstance(component, array.elements().size());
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
