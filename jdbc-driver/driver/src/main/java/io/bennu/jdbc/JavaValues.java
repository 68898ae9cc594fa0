package io.bennu.jdbc;

import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.util.Set;
import java.util.UUID;

/** Converts between the objects that JDBC users hold and {@link Values canonical values}. */
final class JavaValues {
  private static final int NANOS_PER_MILLI = 1_000_000;
  private static final Set<Class<?>> JAVA_TIME = Set.of(
      LocalDateTime.class,
      LocalDate.class,
      LocalTime.class,
      Instant.class,
      OffsetDateTime.class,
      ZonedDateTime.class);

  private JavaValues() {}

  /** The canonical value of an object that is no string, number or {@code java.util.Date}. */
  static Object fromJava(Object value, DateConverter dates) {
    if (value instanceof Boolean) {
      return value;
    } else if (value instanceof BigInteger number) {
      return new BigDecimal(number);
    } else if (value instanceof Character
        || value instanceof CharSequence
        || value instanceof UUID) {
      return value.toString();
    } else if (value instanceof LocalDateTime time) {
      return time.toInstant(ZoneOffset.UTC);
    } else if (value instanceof LocalDate date) {
      return date.atStartOfDay().toInstant(ZoneOffset.UTC);
    } else if (value instanceof LocalTime time) {
      return time.atDate(LocalDate.EPOCH).toInstant(ZoneOffset.UTC);
    } else if (value instanceof Instant
        || value instanceof OffsetDateTime
        || value instanceof ZonedDateTime) {
      try {
        Instant instant = Instant.from((TemporalAccessor) value);
        return LocalDateTime.ofInstant(instant, dates.zoneId()).toInstant(ZoneOffset.UTC);
      } catch (DateTimeException e) {
        throw SqlError.DATETIME_OUT_OF_RANGE.with(value + " is too far from the present.", e);
      }
    }
    throw SqlError.BAD_CAST.with("A " + value.getClass().getName()
        + " cannot be a parameter. Use a string, number, boolean, byte[], date or time.");
  }

  /** The class that {@code getObject} returns for a type. */
  static Class<?> defaultClass(DataType type) {
    return switch (type.kind().signed()) {
      case BOOLEAN -> Boolean.class;
      case TINYINT -> Byte.class;
      case SMALLINT -> Short.class;
      case INTEGER -> Integer.class;
      case BIGINT -> Long.class;
      case FLOAT -> Float.class;
      case DOUBLE -> Double.class;
      case DECIMAL -> BigDecimal.class;
      case CHAR, VARCHAR -> String.class;
      case DATE -> Date.class;
      case TIME -> Time.class;
      case TIMESTAMP -> Timestamp.class;
      default -> byte[].class;
    };
  }

  static Timestamp timestamp(long epochMillis, int nanosOfMilli) {
    Timestamp timestamp = new Timestamp(epochMillis);
    if (nanosOfMilli != 0) {
      timestamp.setNanos(timestamp.getNanos() + nanosOfMilli);
    }
    return timestamp;
  }

  static int nanosOfMilli(int nanosOfSecond) {
    return nanosOfSecond % NANOS_PER_MILLI;
  }

  static boolean isJavaTime(Class<?> type) {
    return JAVA_TIME.contains(type);
  }

  /** A zoneless time as a class that {@link #isJavaTime}. */
  static Object toJavaTime(Class<?> target, Instant zoneless, DateConverter dates) {
    LocalDateTime time = LocalDateTime.ofInstant(zoneless, ZoneOffset.UTC);
    if (target == LocalDateTime.class) {
      return time;
    } else if (target == LocalDate.class) {
      return time.toLocalDate();
    } else if (target == LocalTime.class) {
      return time.toLocalTime();
    }
    ZonedDateTime zoned = time.atZone(dates.zoneId()).withLaterOffsetAtOverlap();
    if (target == Instant.class) {
      return zoned.toInstant();
    }
    return target == OffsetDateTime.class ? zoned.toOffsetDateTime() : zoned;
  }
}
