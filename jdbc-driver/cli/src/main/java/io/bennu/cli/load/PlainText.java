package io.bennu.cli.load;

import io.bennu.api.type.DataType;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Quick readers for the spellings that nearly all values have. Each gives null for any other. */
final class PlainText {
  private static final int LONG_DIGITS = 18;
  private static final int DATE_LENGTH = "yyyy-MM-dd".length();
  private static final int SECONDS_LENGTH = "yyyy-MM-dd HH:mm:ss".length();
  private static final int NANO_DIGITS = 9;

  private PlainText() {}

  /**
   * Up to 18 digits, after a minus sign or none.
   *
   * @param mark what may stand among them before a fraction; 0 for nothing
   */
  static @Nullable BigDecimal number(String text, char mark) {
    int length = text.length();
    int start = length > 0 && text.charAt(0) == '-' ? 1 : 0;
    if (length == start || length - start > LONG_DIGITS) {
      return null;
    }
    long digits = 0;
    int scale = 0;
    for (int i = start; i < length; i++) {
      char c = text.charAt(i);
      if (c >= '0' && c <= '9') {
        digits = 10 * digits + (c - '0');
      } else if (c == mark && mark != 0 && scale == 0 && i > start && i < length - 1) {
        scale = length - 1 - i;
      } else {
        return null;
      }
    }
    return BigDecimal.valueOf(start == 0 ? digits : -digits, scale);
  }

  /** A valid yyyy-MM-dd, alone or with HH:mm:ss, a fraction and Z. */
  static @Nullable Instant date(String text) {
    int length = text.length() - (text.length() > SECONDS_LENGTH && text.endsWith("Z") ? 1 : 0);
    boolean timed = length >= SECONDS_LENGTH;
    int fraction = length - SECONDS_LENGTH - 1;
    if ((length != DATE_LENGTH && !timed)
        || text.charAt(4) != '-'
        || text.charAt(7) != '-'
        || (timed && !hasClock(text))
        || (fraction >= 0
            && (fraction == 0 || fraction > NANO_DIGITS || text.charAt(SECONDS_LENGTH) != '.'))) {
      return null;
    }
    try {
      LocalDate day = LocalDate.of(digits(text, 0, 4), digits(text, 5, 7), digits(text, 8, 10));
      LocalTime time = timed
          ? LocalTime.of(digits(text, 11, 13), digits(text, 14, 16), digits(text, 17, 19))
          : LocalTime.MIN;
      long nanos = fraction > 0
          ? digits(text, length - fraction, length) * DataType.powerOfTen(NANO_DIGITS - fraction)
          : 0;
      return Instant.ofEpochSecond(day.toEpochSecond(time, ZoneOffset.UTC), nanos);
    } catch (DateTimeException invalid) {
      return null;
    }
  }

  private static boolean hasClock(String text) {
    char between = text.charAt(DATE_LENGTH);
    return (between == ' ' || between == 'T') && text.charAt(13) == ':' && text.charAt(16) == ':';
  }

  private static int digits(String text, int from, int to) {
    int value = 0;
    for (int i = from; i < to; i++) {
      int digit = text.charAt(i) - '0';
      if (digit < 0 || digit > 9) {
        throw new DateTimeException("not a digit");
      }
      value = 10 * value + digit;
    }
    return value;
  }
}
