package io.bennu.api.plan;

import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TemporalText;
import io.bennu.api.type.Values;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A time on the store's clock, as a user gives it.
 *
 * @param value a scalar: epoch milliseconds, a date or text. A bare parameter is taken as it was
 *     bound, whatever its type.
 * @param zone the id of the zone in which a date without an offset is read
 */
public record Moment(Expr value, String zone) {
  /** More digits than a year has. */
  private static final Pattern MILLIS = Pattern.compile("\\s*\\d{5,19}\\s*");

  public Moment {
    var unused = zoneOf(zone);
  }

  /** For an id that a client has sent. */
  public static ZoneId zoneOf(String id) {
    try {
      return ZoneId.of(id);
    } catch (DateTimeException e) {
      throw SqlError.BAD_ARGUMENT.with(
          "The database does not know the client's time zone %s. Use one like 'UTC' or '+05:30'."
              .formatted(Values.toSql(id)));
    }
  }

  public Moment map(UnaryOperator<Expr> mapper) {
    return new Moment(mapper.apply(value), zone);
  }

  /** The epoch milliseconds that a {@link Values canonical value} stands for. */
  public static long millis(@Nullable Object value, ZoneId zone) {
    if (value == null) {
      throw SqlError.BAD_ARGUMENT.with(
          "The time to read at is NULL. Give a timestamp, or epoch milliseconds.");
    } else if (value instanceof Number
        || (value instanceof String text && MILLIS.matcher(text).matches())) {
      return (Long) Values.cast(DataType.BIGINT, value);
    }
    Instant zoneless = (Instant) Values.assign(DataType.DATE, value);
    boolean hasOffset = value instanceof String text
        && TemporalText.parse(text).equals(TemporalText.parse(text, ZoneOffset.MAX));
    return hasOffset ? zoneless.toEpochMilli() : inZone(zoneless, zone);
  }

  /**
   * Where the clocks change it takes the later offset, so that a short step back from NOW() stays
   * short. A time that comes twice is its first coming while the second is still ahead.
   */
  private static long inZone(Instant zoneless, ZoneId zone) {
    LocalDateTime local = LocalDateTime.ofInstant(zoneless, ZoneOffset.UTC);
    ZoneOffsetTransition change = zone.getRules().getTransition(local);
    Instant time = local.toInstant(
        change == null ? zone.getRules().getOffset(local) : change.getOffsetAfter());
    if (change != null && change.isOverlap() && time.isAfter(Instant.now())) {
      time = local.toInstant(change.getOffsetBefore());
    }
    return ((Instant) Values.assign(DataType.DATE, time)).toEpochMilli();
  }
}
