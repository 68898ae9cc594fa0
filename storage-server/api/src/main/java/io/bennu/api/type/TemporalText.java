package io.bennu.api.type;

import io.bennu.api.error.SqlError;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Dates and times as text. They have no zone: an {@link Instant} stands for its reading in UTC. */
public final class TemporalText {
  private static final Pattern DATE_TIME =
      Pattern.compile("(?:([+-]?\\d{4,9})-(\\d\\d?)-(\\d\\d?)(?:[ T]+|$))?"
          + "(?:(\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:[.,](\\d{1,9}))?)?)?"
          + " ?(Z|[+-]\\d\\d(?::?\\d\\d)?)?");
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
    Matcher parts = DATE_TIME.matcher(text.strip());
    if (!parts.matches() || (parts.start(1) < 0 && parts.start(4) < 0)) {
      throw SqlError.BAD_DATETIME.with(Values.toSql(text)
          + " is not a date or time. Write it as yyyy-MM-dd or yyyy-MM-dd HH:mm:ss.");
    }
    String fraction = parts.group(7);
    String offset = parts.group(8);
    try {
      return LocalDateTime.of(
              field(parts, 1, 1970),
              field(parts, 2, 1),
              field(parts, 3, 1),
              field(parts, 4, 0),
              field(parts, 5, 0),
              field(parts, 6, 0),
              fraction == null
                  ? 0
                  : field(parts, 7, 0) * (int) DataType.powerOfTen(9 - fraction.length()))
          .toInstant(offset == null ? ZoneOffset.UTC : ZoneOffset.of(offset));
    } catch (DateTimeException e) {
      throw SqlError.BAD_DATETIME.with(
          Values.toSql(text) + " is not a date or time: " + e.getMessage() + ".", e);
    }
  }

  private static int field(Matcher parts, int group, int absent) {
    String digits = parts.group(group);
    return digits == null ? absent : Integer.parseInt(digits);
  }

  /** As yyyy-MM-dd HH:mm:ss.SSS, with more digits if the value has them. */
  public static String format(Instant value) {
    return PRINTED.format(value);
  }
}
