package io.bennu.planner.function;

import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.JavaObjects;
import io.bennu.api.type.Values;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** The classes in which values pass to and from Java functions. Dates follow the JVM's zone. */
@SuppressWarnings("JavaUtilDate") // Applications' methods may use those classes.
final class JavaTypes {
  static final int NO_FIT = -1;

  private static final List<Class<?>> NUMBERS = List.of(
      Byte.class,
      Short.class,
      Integer.class,
      Long.class,
      BigInteger.class,
      BigDecimal.class,
      Double.class);
  private static final List<Class<?>> OLD_TIMES =
      List.of(Timestamp.class, Date.class, Time.class, java.util.Date.class);

  private JavaTypes() {}

  /** The classes that can take a type's values, the best first. */
  private static List<Class<?>> classes(DataType type) {
    return switch (type.kind().signed()) {
      case BOOLEAN -> List.of(Boolean.class);
      case TINYINT -> NUMBERS;
      case SMALLINT -> from(Short.class);
      case INTEGER -> from(Integer.class);
      case BIGINT -> from(Long.class);
      case DECIMAL -> from(BigDecimal.class);
      case FLOAT -> List.of(Float.class, Double.class);
      case DOUBLE -> List.of(Double.class);
      case CHAR, VARCHAR, JSON -> List.of(String.class, CharSequence.class);
      case DATE, TIME, TIMESTAMP ->
        Stream.concat(JavaObjects.TIMES.stream(), OLD_TIMES.stream()).toList();
      case UUID -> List.of(UUID.class);
      default -> List.of(byte[].class);
    };
  }

  private static List<Class<?>> from(Class<?> narrowest) {
    return NUMBERS.subList(NUMBERS.indexOf(narrowest), NUMBERS.size());
  }

  /** How badly a method's parameter suits a type, from 0; or {@link #NO_FIT}. */
  static int distance(DataType type, Class<?> parameter) {
    if (type.isArray()) {
      return parameter.isArray() ? distance(type.elementType(), parameter.componentType()) : NO_FIT;
    }
    List<Class<?>> classes = classes(type);
    int index =
        parameter == Object.class ? classes.size() : classes.indexOf(JavaObjects.boxed(parameter));
    return index < 0 ? NO_FIT : 2 * index + (parameter.isPrimitive() ? 1 : 0);
  }

  /** For a class that has a {@link #distance}. */
  static Object toJava(DataType type, Class<?> parameter, Object value) {
    Class<?> target =
        parameter == Object.class ? classes(type).get(0) : JavaObjects.boxed(parameter);
    if (value instanceof List<?> elements) {
      return toArray(type.elementType(), parameter.componentType(), elements);
    } else if (value instanceof byte[] bytes) {
      return bytes.clone();
    } else if (!(value instanceof Instant zoneless)) {
      return JavaObjects.toNumber(target, value);
    } else if (!OLD_TIMES.contains(target)) {
      return JavaObjects.toTime(target, zoneless, ZoneId.systemDefault());
    } else {
      Timestamp time = Timestamp.valueOf(LocalDateTime.ofInstant(zoneless, ZoneOffset.UTC));
      if (target == Date.class) {
        return new Date(time.getTime());
      }
      return target == Time.class ? new Time(time.getTime()) : time;
    }
  }

  private static Object toArray(DataType type, Class<?> component, List<?> elements) {
    Object array = Array.newInstance(component, elements.size());
    for (int i = 0; i < elements.size(); i++) {
      if (elements.get(i) != null) {
        Array.set(array, i, toJava(type, component, elements.get(i)));
      } else if (component.isPrimitive()) {
        throw SqlError.BAD_ARGUMENT.with(
            "An array holds a NULL, which a " + component + "[] cannot.");
      }
    }
    return array;
  }

  /** The canonical value of what a method returned. */
  static Object fromJava(Object value) {
    List<?> elements = JavaObjects.elements(value);
    if (elements != null) {
      return Values.mapElements(elements, JavaTypes::fromJava);
    }
    Object scalar = value;
    if (value instanceof java.util.Date date) {
      scalar = (date instanceof Timestamp exact ? exact : new Timestamp(date.getTime()))
          .toLocalDateTime();
    }
    Object canonical = JavaObjects.toCanonical(scalar, ZoneId.systemDefault());
    if (canonical == null) {
      throw SqlError.BAD_CAST.with(
          "It returned a " + value.getClass().getName() + ", which is no SQL value.");
    }
    return canonical;
  }
}
