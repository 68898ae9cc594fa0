package io.bennu.api.type;

import io.bennu.api.error.SqlError;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Converts between {@link Values canonical values} and the objects that Java programs hold. */
public final class JavaObjects {
  /** The {@code java.time} classes that a date can be read as. */
  public static final List<Class<?>> TIMES = List.of(
      LocalDateTime.class,
      Instant.class,
      OffsetDateTime.class,
      ZonedDateTime.class,
      LocalDate.class,
      LocalTime.class);

  private JavaObjects() {}

  /**
   * The canonical value of a scalar that is no {@code java.util.Date}, or null if it has none.
   *
   * @param zone where the clock of a moment is read
   */
  public static @Nullable Object toCanonical(Object value, ZoneId zone) {
    if (value instanceof Boolean
        || value instanceof BigDecimal
        || value instanceof byte[]
        || value instanceof UUID) {
      return value;
    } else if (value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte) {
      return ((Number) value).longValue();
    } else if (value instanceof Double || value instanceof Float) {
      return ((Number) value).doubleValue();
    } else if (value instanceof BigInteger number) {
      return new BigDecimal(number);
    } else if (value instanceof Character || value instanceof CharSequence) {
      return value.toString();
    }
    return value instanceof TemporalAccessor time ? zoneless(time, zone) : null;
  }

  private static @Nullable Instant zoneless(TemporalAccessor value, ZoneId zone) {
    if (value instanceof LocalDateTime time) {
      return time.toInstant(ZoneOffset.UTC);
    } else if (value instanceof LocalDate date) {
      return date.atStartOfDay().toInstant(ZoneOffset.UTC);
    } else if (value instanceof LocalTime time) {
      return time.atDate(LocalDate.EPOCH).toInstant(ZoneOffset.UTC);
    } else if (!value.isSupported(ChronoField.INSTANT_SECONDS)) {
      return null;
    }
    try {
      return LocalDateTime.ofInstant(Instant.from(value), zone).toInstant(ZoneOffset.UTC);
    } catch (DateTimeException e) {
      throw SqlError.DATETIME_OUT_OF_RANGE.with(value + " is too far from the present.", e);
    }
  }

  /** The elements of a Java array or collection, or null if the value is neither or is binary. */
  public static @Nullable List<?> elements(Object value) {
    if (value instanceof Collection<?> collection) {
      return new ArrayList<>(collection);
    } else if (!value.getClass().isArray() || value instanceof byte[]) {
      return null;
    }
    return IntStream.range(0, Array.getLength(value))
        .mapToObj(i -> Array.get(value, i))
        .toList();
  }

  /** A zoneless time as one of the {@link #TIMES}. */
  public static Object toTime(Class<?> target, Instant zoneless, ZoneId zone) {
    LocalDateTime time = LocalDateTime.ofInstant(zoneless, ZoneOffset.UTC);
    if (target == LocalDateTime.class) {
      return time;
    } else if (target == LocalDate.class) {
      return time.toLocalDate();
    } else if (target == LocalTime.class) {
      return time.toLocalTime();
    }
    ZonedDateTime zoned = time.atZone(zone).withLaterOffsetAtOverlap();
    if (target == Instant.class) {
      return zoned.toInstant();
    }
    return target == OffsetDateTime.class ? zoned.toOffsetDateTime() : zoned;
  }

  /** A canonical number as a boxed class that holds it, or the value itself if it is of no such. */
  public static Object toNumber(Class<?> target, Object value) {
    if (!(value instanceof Number number) || target.isInstance(value)) {
      return value;
    } else if (target == Integer.class) {
      return number.intValue();
    } else if (target == Short.class) {
      return number.shortValue();
    } else if (target == Byte.class) {
      return number.byteValue();
    } else if (target == Float.class) {
      return number.floatValue();
    } else if (target == Double.class) {
      return number.doubleValue();
    }
    BigDecimal exact = (BigDecimal) Values.cast(DataType.DECIMAL, value);
    return target == BigInteger.class ? exact.toBigInteger() : exact;
  }

  /** The class itself, or the one that boxes a primitive. */
  public static Class<?> boxed(Class<?> type) {
    return MethodType.methodType(type).wrap().returnType();
  }
}
