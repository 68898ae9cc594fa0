package io.bennu.engine.feed;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Moment;
import io.bennu.api.type.DataType;
import io.bennu.api.type.Values;
import io.bennu.engine.commit.CommitClock;
import io.bennu.engine.journal.Mark;
import java.time.ZoneId;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a read of changes starts: after a position, and at a time. Either may be 0. */
public record FeedStart(long position, long millis) {
  private static final Pattern DIGITS = Pattern.compile("\\s*[+-]?\\d+\\s*");

  /** For NULL, a position as a number or in digits, or a time as a date or in text. */
  public static FeedStart of(@Nullable Object given, ZoneId zone) {
    if (given == null) {
      return new FeedStart(0, 0);
    } else if (!(given instanceof Number)
        && !(given instanceof String text && DIGITS.matcher(text).matches())) {
      return new FeedStart(0, Moment.millis(given, zone));
    }
    long position = (Long) Values.cast(DataType.BIGINT, given);
    // A floating point number has too few digits for any position but 0.
    if (position < 0 || (position > 0 && (given instanceof Double || given instanceof Float))) {
      throw SqlError.BAD_ARGUMENT.with(Values.toSql(given) + " is not a position. Give a _POSITION"
          + " as a BIGINT, a timestamp, or NULL to start at the beginning.");
    }
    return new FeedStart(position, 0);
  }

  /** Whether the read includes a change. */
  boolean admits(Mark change) {
    return change.position() > position && CommitClock.millisOf(change.commit()) >= millis;
  }
}
