package io.bennu.api.type;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Conversions of canonical values: the one Java class for each {@link TypeKind.Category}.
 *
 * <pre>
 * BOOLEAN Boolean    INTEGER Long      FLOATING Double    DECIMAL BigDecimal
 * TEXT    String     BINARY  byte[]    TEMPORAL Instant (the zoneless value, read in UTC)
 * UUID    UUID       ARRAY   an unmodifiable List of canonical values and nulls
 * </pre>
 *
 * SQL NULL is Java null. A FLOAT is the Double with exactly the float's value.
 */
public final class Values {
  private static final int LONGEST_QUOTED = 80;
  private static final Pattern ZERO_OR_ONE = Pattern.compile("[01]\\.0+");
  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|\\p{XDigit}{32}");

  private Values() {}

  /**
   * Converts a value for storing in a column. Digits beyond a DECIMAL's scale are cut off, and as
   * in Phoenix a date takes epoch milliseconds. One that fits an INTEGER, such as 20240131, is more
   * likely a mistake, and is refused.
   */
  public static Object assign(DataType type, Object value) {
    return value instanceof Long millis
            && millis != millis.intValue()
            && type.category() == TypeKind.Category.TEMPORAL
        ? cast(type, value)
        : convert(type, value, false);
  }

  /**
   * Converts as CAST does. Unlike {@link #assign}, it rounds to a DECIMAL's scale, cuts text and
   * binary to length, and turns dates into epoch milliseconds and back.
   */
  public static Object cast(DataType type, Object value) {
    if (value instanceof Instant instant && type.kind().isNumeric()) {
      long millis = toInstant(DataType.DATE, instant).toEpochMilli();
      int nanos = instant.get(ChronoField.NANO_OF_SECOND) % 1_000_000;
      return nanos == 0 || type.category() == TypeKind.Category.INTEGER
          ? convert(type, millis, true)
          : convert(type, BigDecimal.valueOf(millis).add(BigDecimal.valueOf(nanos, 6)), true);
    }
    if (value instanceof Number && type.category() == TypeKind.Category.TEMPORAL) {
      long millis = Numbers.toInteger(DataType.BIGINT, value);
      long nanos = value instanceof BigDecimal exact && !type.storedAsLong()
          ? exact.subtract(BigDecimal.valueOf(millis)).movePointRight(6).longValue()
          : 0;
      return convert(type, Instant.ofEpochMilli(millis).plusNanos(nanos), true);
    }
    return convert(type, value, true);
  }

  /** Whether the value has the type's class, and the type holds it as it is. */
  public static boolean isCanonical(DataType type, Object value) {
    if (value instanceof List<?> elements) {
      return type.isArray()
          && elements.stream()
              .allMatch(each -> each == null || isCanonical(type.elementType(), each));
    }
    try {
      Object held = assign(type, value);
      return held.getClass() == value.getClass()
          && (!(held instanceof BigDecimal number)
              || type.precision() == 0
              || number.compareTo((BigDecimal) value) == 0);
    } catch (BennuException e) {
      return false;
    }
  }

  private static Object convert(DataType type, Object value, boolean explicit) {
    return switch (type.category()) {
      case BOOLEAN -> toBoolean(type, value);
      case INTEGER -> Numbers.toInteger(type, value);
      case FLOATING -> Numbers.toFloating(type, value);
      case DECIMAL ->
        Numbers.toDecimal(type, value, explicit ? RoundingMode.HALF_UP : RoundingMode.DOWN);
      case TEXT -> Strings.toText(type, value, explicit && value instanceof String);
      case BINARY -> Strings.toBinary(type, value, explicit);
      case TEMPORAL -> toInstant(type, value);
      case UUID -> toUuid(value);
      case ARRAY -> toArray(type, value, explicit);
    };
  }

  private static UUID toUuid(Object value) {
    if (value instanceof UUID uuid) {
      return uuid;
    }
    Object bytes =
        value instanceof String text && UUID_TEXT.matcher(text.strip()).matches()
            ? HexFormat.of().parseHex(text.strip().replace("-", ""))
            : value;
    if (bytes instanceof byte[] stored && stored.length == 2 * Long.BYTES) {
      return (UUID) StoredForm.box(DataType.UUID, stored, 0, stored.length);
    }
    throw cannotConvert(DataType.UUID, value);
  }

  private static List<?> toArray(DataType type, Object value, boolean explicit) {
    if (value instanceof String text) {
      return toArray(type, JsonText.toArray(type, text), explicit);
    }
    if (!(value instanceof List<?> elements)) {
      throw cannotConvert(type, value);
    }
    DataType element = type.elementType();
    return mapElements(elements, each -> explicit ? cast(element, each) : assign(element, each));
  }

  /** The canonical array of what the function gives for each element. A NULL stays NULL. */
  public static List<?> mapElements(List<?> array, UnaryOperator<Object> function) {
    List<@Nullable Object> mapped = new ArrayList<>(array.size());
    for (Object each : array) {
      mapped.add(each == null ? null : function.apply(each));
    }
    return Collections.unmodifiableList(mapped);
  }

  private static Boolean toBoolean(DataType type, Object value) {
    if (value instanceof Boolean truth) {
      return truth;
    }
    String text = toText(value).strip().toLowerCase(Locale.ROOT);
    return switch (ZERO_OR_ONE.matcher(text).matches() ? text.substring(0, 1) : text) {
      case "true", "t", "1" -> true;
      case "false", "f", "0" -> false;
      default -> throw cannotConvert(type, value);
    };
  }

  /** Text as expressions see it: a CHAR has its full width. */
  public static String withPadding(DataType type, String text) {
    int missing =
        type.kind() == TypeKind.CHAR ? type.precision() - text.codePointCount(0, text.length()) : 0;
    return missing > 0 ? text + " ".repeat(missing) : text;
  }

  /** The text without trailing spaces, as a CHAR is stored and compared. */
  public static String withoutPadding(String text) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return text.substring(0, end);
  }

  private static Instant toInstant(DataType type, Object value) {
    if (!(value instanceof Instant || value instanceof String)) {
      throw cannotConvert(type, value);
    }
    Instant instant = value instanceof String text ? TemporalText.parse(text) : (Instant) value;
    try {
      long millis = instant.toEpochMilli();
      if (millis >= type.kind().min()) {
        return type.storedAsLong() ? Instant.ofEpochMilli(millis) : instant;
      }
    } catch (ArithmeticException e) {
      throw SqlError.DATETIME_OUT_OF_RANGE.with(instant + " is out of range for " + type + ".", e);
    }
    throw SqlError.DATETIME_OUT_OF_RANGE.with(
        toSql(value) + " is before 1970, so out of range for " + type + ".");
  }

  /**
   * A value as {@code ||} joins it. As in Phoenix, a DATE shows its day, a TIME its time, and a
   * DECIMAL no zeros at the end of its fraction.
   */
  public static String toJoinedText(DataType type, Object value) {
    if (value instanceof BigDecimal number) {
      return toText(number.stripTrailingZeros());
    }
    return value instanceof Instant time
        ? TemporalText.brief(type.kind().signed(), time)
        : withPadding(type, toText(type, value));
  }

  /** Like {@link #toText(Object)}, but it gives a FLOAT no more digits than a float has. */
  public static String toText(DataType type, Object value) {
    if (value instanceof List<?> elements && type.isArray()) {
      return JsonText.ofArray(elements, each -> toText(type.elementType(), each));
    }
    return value instanceof Double number && type.kind().signed() == TypeKind.FLOAT
        ? Float.toString(number.floatValue())
        : toText(value);
  }

  /** A value as text. Binary is written in hexadecimal, and an array as JSON. */
  public static String toText(Object value) {
    if (value instanceof String text) {
      return text;
    } else if (value instanceof BigDecimal number) {
      return Numbers.isModest(number) ? number.toPlainString() : number.toString();
    } else if (value instanceof Instant instant) {
      return TemporalText.format(instant);
    } else if (value instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    } else if (value instanceof List<?> elements) {
      return JsonText.ofArray(elements, Values::toText);
    }
    return value.toString();
  }

  /** A value in the manner of a SQL literal, for messages and plans. A long one is cut short. */
  public static String toSql(@Nullable Object value) {
    if (value == null) {
      return "NULL";
    }
    String text = toText(value);
    if (text.length() > LONGEST_QUOTED) {
      text = text.substring(0, LONGEST_QUOTED) + "...";
    }
    if (value instanceof Number || value instanceof Boolean || value instanceof List) {
      return text;
    }
    return (value instanceof byte[] ? "X'" : "'") + text.replace("'", "''") + "'";
  }

  static BennuException cannotConvert(DataType type, Object value) {
    return SqlError.BAD_CAST.with(toSql(value) + " is not a valid " + type + ".");
  }

  /** Whether it is text or bytes of no length, which Phoenix takes for NULL. */
  public static boolean isEmpty(@Nullable Object value) {
    return "".equals(value) || (value instanceof byte[] bytes && bytes.length == 0);
  }
}
