package io.bennu.api.type;

import io.bennu.api.error.SqlError;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Dates and times as text. They have no zone: an {@link Instant} stands for its reading in UTC. */
public final class TemporalText {
  private static final Pattern DATE_TIME =
      Pattern.compile("(?:([+-]?\\d{4,9})-(?:(\\d\\d?)-(\\d\\d?)|(\\d{3}|W\\d\\d-\\d))(?:[ T]+|$))?"
          + "(?:(\\d\\d?)(?::(\\d\\d?)(?::(\\d\\d?)(?:[.,](\\d{1,9}))?)?)?)?"
          + " ?(Z|[+-]\\d\\d(?::?\\d\\d)?)?");
  private static final Pattern YEAR_OR_MONTH = Pattern.compile("\\d{4}(-\\d\\d?)?");
  private static final String USUAL = "0000-00-00 00:00:00.000000000";
  private static final int DAY_END = USUAL.indexOf(' ');
  private static final int SECOND_END = USUAL.indexOf('.');
  private static final int YEAR = 1;
  private static final int MONTH = 2;
  private static final int DAY = 3;
  private static final int DAY_OF_YEAR_OR_WEEK = 4;
  private static final int HOUR = 5;
  private static final int MINUTE = 6;
  private static final int SECOND = 7;
  private static final int FRACTION = 8;
  private static final int OFFSET = 9;

  private static final long FIRST_OF_FOUR_DIGITS = LocalDate.of(0, 1, 1).toEpochDay() * 86_400;
  private static final long FIRST_OF_FIVE_DIGITS = LocalDate.of(10_000, 1, 1).toEpochDay() * 86_400;
  private static final long LAST_OF_DATES = LocalDateTime.MAX.toEpochSecond(ZoneOffset.UTC);
  private static final DateTimeFormatter SECONDS =
      DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT);
  private static final DateTimeFormatter PRINTED = new DateTimeFormatterBuilder()
      .appendPattern("uuuu-MM-dd HH:mm:ss")
      .appendFraction(ChronoField.NANO_OF_SECOND, 3, 9, true)
      .toFormatter(Locale.ROOT)
      .withZone(ZoneOffset.UTC);

  private TemporalText() {}

  /**
   * Reads an ISO 8601 date, a time (on 1970-01-01), or both with a space or T between them. A value
   * with an offset is moved to UTC.
   */
  public static Instant parse(String text) {
    return parse(text, ZoneOffset.UTC);
  }

  /** The same, and a value without an offset is moved to UTC from this zone. */
  public static Instant parse(String text, ZoneId zone) {
    LocalDateTime usual = parseUsual(text);
    if (usual != null) {
      return usual.atZone(zone).toInstant();
    }
    String stripped = text.strip();
    if (stripped.length() < "yyyy-M-d".length()
        && YEAR_OR_MONTH.matcher(stripped).matches()) {
      stripped += stripped.contains("-") ? "-01" : "-01-01";
    }
    Matcher parts = DATE_TIME.matcher(stripped);
    if (!parts.matches() || (parts.start(YEAR) < 0 && parts.start(MINUTE) < 0)) {
      throw SqlError.BAD_DATETIME.with(Values.toSql(text)
          + " is not a date or time. Write it as yyyy-MM-dd or yyyy-MM-dd HH:mm:ss.");
    }
    String fraction = parts.group(FRACTION);
    int nanos = fraction == null
        ? 0
        : field(parts, FRACTION, 0) * (int) DataType.powerOfTen(9 - fraction.length());
    String offset = parts.group(OFFSET);
    try {
      return date(parts)
          .atTime(field(parts, HOUR, 0), field(parts, MINUTE, 0), field(parts, SECOND, 0), nanos)
          .atZone(offset == null ? zone : ZoneOffset.of(offset))
          .toInstant();
    } catch (DateTimeException e) {
      throw SqlError.BAD_DATETIME.with(
          Values.toSql(text) + " is not a date or time: " + e.getMessage() + ".", e);
    }
  }

  /** Null unless it is valid and as {@link #format} writes it, up to the day, second or beyond. */
  private static @Nullable LocalDateTime parseUsual(String text) {
    int length = text.length();
    if (length != DAY_END
        && (length < SECOND_END || length == SECOND_END + 1 || length > USUAL.length())) {
      return null;
    }
    for (int at = 0; at < length; at++) {
      char given = text.charAt(at);
      char wanted = USUAL.charAt(at);
      if (wanted == '0'
          ? given < '0' || given > '9'
          : given != wanted && (wanted != ' ' || given != 'T')) {
        return null;
      }
    }
    try {
      return LocalDateTime.of(
          digits(text, 0, 4),
          digits(text, 5, 7),
          digits(text, 8, DAY_END),
          digits(text, 11, 13),
          digits(text, 14, 16),
          digits(text, 17, SECOND_END),
          digits(text, SECOND_END + 1, USUAL.length()));
    } catch (DateTimeException reportedByThePattern) {
      return null;
    }
  }

  /** Those past the end of the text are zeros. */
  private static int digits(String text, int from, int to) {
    int number = 0;
    for (int at = from; at < to; at++) {
      number = 10 * number + (at < text.length() ? text.charAt(at) - '0' : 0);
    }
    return number;
  }

  private static LocalDate date(Matcher parts) {
    String day = parts.group(DAY_OF_YEAR_OR_WEEK);
    if (day == null) {
      return LocalDate.of(field(parts, YEAR, 1970), field(parts, MONTH, 1), field(parts, DAY, 1));
    }
    return LocalDate.parse(
        parts.group(YEAR) + "-" + day,
        day.startsWith("W") ? DateTimeFormatter.ISO_WEEK_DATE : DateTimeFormatter.ISO_ORDINAL_DATE);
  }

  private static int field(Matcher parts, int group, int absent) {
    String digits = parts.group(group);
    return digits == null ? absent : Integer.parseInt(digits);
  }

  /** As the {@code java.sql} class of a signed kind prints it. */
  static String brief(TypeKind kind, Instant value) {
    return switch (kind) {
      case DATE -> LocalDate.ofInstant(value, ZoneOffset.UTC).toString();
      case TIME -> SECONDS.format(value.atOffset(ZoneOffset.UTC));
      default -> {
        String text = format(value);
        yield text.substring(
            0, text.length() - (text.endsWith("00") ? 2 : text.endsWith("0") ? 1 : 0));
      }
    };
  }

  /** As yyyy-MM-dd HH:mm:ss.SSS, with more digits if the value has them. */
  public static String format(Instant value) {
    long seconds = value.getEpochSecond();
    if (seconds < FIRST_OF_FOUR_DIGITS || seconds >= FIRST_OF_FIVE_DIGITS) {
      // An Instant reaches a year further than a date does.
      return Math.abs(seconds) > LAST_OF_DATES ? value.toString() : PRINTED.format(value);
    }
    // The formatter takes ten times as long, which is most of the time to print a row.
    LocalDateTime time = LocalDateTime.ofEpochSecond(seconds, value.getNano(), ZoneOffset.UTC);
    char[] text = USUAL.toCharArray();
    putDigits(time.getYear(), text, 3);
    putDigits(time.getMonthValue(), text, 6);
    putDigits(time.getDayOfMonth(), text, 9);
    putDigits(time.getHour(), text, 12);
    putDigits(time.getMinute(), text, 15);
    putDigits(time.getSecond(), text, 18);
    putDigits(time.getNano(), text, text.length - 1);
    int length = text.length;
    while (length > text.length - 6 && text[length - 1] == '0') {
      length--;
    }
    return new String(text, 0, length);
  }

  private static void putDigits(int number, char[] text, int last) {
    for (int at = last, rest = number; rest > 0; at--, rest /= 10) {
      text[at] = (char) ('0' + rest % 10);
    }
  }
}
