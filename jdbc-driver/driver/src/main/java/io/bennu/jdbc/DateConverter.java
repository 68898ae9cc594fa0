package io.bennu.jdbc;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Converts between the epoch milliseconds of {@code java.sql} dates and Bennu's zoneless ones, so
 * that both show the same date and time of day. One thread at a time, if it has a zone.
 */
final class DateConverter {
  private static final DateConverter UNCHANGED = new DateConverter(null);
  private static final long DAY_MILLIS = 86_400_000;

  /** Until late 1582 the {@code java.sql} classes count Julian days, while SQL is Gregorian. */
  private static final long SURELY_GREGORIAN =
      Instant.parse("1583-01-01T00:00:00Z").toEpochMilli();

  /** Null under Mode=phoenix, where the milliseconds are taken as they are. */
  private final @Nullable TimeZone zone;

  /** The last zoneless day that was far from a change of the clocks, and its offset. */
  private long steadyFrom;

  private long steadyTo;
  private int steadyOffset;

  private DateConverter(@Nullable TimeZone zone) {
    this.zone = zone;
  }

  /** For the JVM's zone as it is now. */
  static DateConverter of(boolean phoenixMode) {
    return phoenixMode ? UNCHANGED : new DateConverter(TimeZone.getDefault());
  }

  /** For the calendar's zone, if one is given. */
  DateConverter with(@Nullable Calendar calendar) {
    return calendar == null || zone == null ? this : new DateConverter(calendar.getTimeZone());
  }

  long toZoneless(long epochMillis) {
    if (zone == null) {
      return epochMillis;
    }
    if (epochMillis < SURELY_GREGORIAN) {
      return julianToZoneless(zone, epochMillis);
    }
    return add(epochMillis, zone.getOffset(epochMillis));
  }

  private static long add(long millis, int offset) {
    try {
      return Math.addExact(millis, offset);
    } catch (ArithmeticException e) {
      throw outOfRange(e);
    }
  }

  private static BennuException outOfRange(RuntimeException cause) {
    return SqlError.DATETIME_OUT_OF_RANGE.with("The date is too far from the present.", cause);
  }

  /** A Julian 29 February that the Gregorian year lacks becomes 1 March. */
  private static long julianToZoneless(TimeZone zone, long epochMillis) {
    Calendar fields = new GregorianCalendar(zone, Locale.ROOT);
    fields.setTimeInMillis(epochMillis);
    int year = fields.get(Calendar.YEAR);
    LocalDate date = LocalDate.of(
            fields.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
            fields.get(Calendar.MONTH) + 1,
            1)
        .plusDays(fields.get(Calendar.DAY_OF_MONTH) - 1L);
    int timeOfDay = (int) Math.floorMod(add(epochMillis, zone.getOffset(epochMillis)), DAY_MILLIS);
    try {
      return add(Math.multiplyExact(date.toEpochDay(), DAY_MILLIS), timeOfDay);
    } catch (ArithmeticException e) {
      throw outOfRange(e);
    }
  }

  /** Near a change of the clocks it decides as {@link Timestamp#valueOf} does. */
  long toEpoch(long zoneless) {
    if (zone == null) {
      return zoneless;
    }
    if (zoneless >= steadyFrom && zoneless < steadyTo) {
      return zoneless - steadyOffset;
    }
    if (zoneless >= SURELY_GREGORIAN && zoneless < Long.MAX_VALUE - 2 * DAY_MILLIS) {
      long day = zoneless - Math.floorMod(zoneless, DAY_MILLIS);
      int offset = zone.getOffset(day - DAY_MILLIS);
      if (offset == zone.getOffset(day + 2 * DAY_MILLIS)) {
        steadyFrom = day;
        steadyTo = day + DAY_MILLIS;
        steadyOffset = offset;
        return zoneless - offset;
      }
    }
    return byFields(zone, zoneless);
  }

  private static long byFields(TimeZone zone, long zoneless) {
    LocalDateTime time = LocalDateTime.ofInstant(Instant.ofEpochMilli(zoneless), ZoneOffset.UTC);
    Calendar fields = new GregorianCalendar(zone, Locale.ROOT);
    fields.clear();
    fields.set(
        time.getYear(),
        time.getMonthValue() - 1,
        time.getDayOfMonth(),
        time.getHour(),
        time.getMinute(),
        time.getSecond());
    return fields.getTimeInMillis() + Math.floorMod(zoneless, 1000);
  }

  /** The zone in which a {@code java.time} instant is read. */
  ZoneId zoneId() {
    return zone == null ? ZoneOffset.UTC : zone.toZoneId();
  }
}
