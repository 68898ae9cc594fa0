package io.bennu.parser;

import io.bennu.api.catalog.Retention;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The values of HISTORY and TTL, as text and in milliseconds. */
public final class Durations {
  private static final String FOREVER = "FOREVER";
  private static final long SECOND = 1000;
  private static final Pattern WITH_UNIT =
      Pattern.compile("(\\d{1,18}) *(MILLI|SECOND|MINUTE|HOUR|DAY|WEEK|YEAR)(?:(?<=I)SECOND)?S?");
  private static final Pattern SECONDS = Pattern.compile("\\d{1,18}");
  private static final List<ChronoUnit> SHOWN_UNITS = List.of(
      ChronoUnit.YEARS, ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES, ChronoUnit.SECONDS);

  /** HBase's FOREVER is the greatest int. */
  private static final Set<String> NO_TTL =
      Set.of(FOREVER, "NONE", String.valueOf(Integer.MAX_VALUE));

  private Durations() {}

  static long history(String value) {
    return value.strip().equalsIgnoreCase(FOREVER)
        ? Retention.FOREVER
        : millis(
            value, "FOREVER, or a number and a unit, such as '30 minutes', '1 hour' or '7 days'");
  }

  static long ttl(String value) {
    String wanted = "a positive number of seconds, a time such as '7 days', or FOREVER";
    String text = value.strip().toUpperCase(Locale.ROOT);
    if (NO_TTL.contains(text)) {
      return Retention.FOREVER;
    }
    long millis = millis(SECONDS.matcher(text).matches() ? text + " seconds" : value, wanted);
    if (millis == 0) {
      throw Options.invalid(value, wanted);
    }
    return millis;
  }

  private static long millis(String value, String wanted) {
    Matcher parts = WITH_UNIT.matcher(value.strip().toUpperCase(Locale.ROOT));
    if (!parts.matches()) {
      throw Options.invalid(value, wanted);
    }
    long unit = ChronoUnit.valueOf(parts.group(2) + "S").getDuration().toMillis();
    long count = Long.parseLong(parts.group(1));
    if (count > Long.MAX_VALUE / 2 / unit) {
      throw Options.invalid(value, "a shorter time, or FOREVER");
    }
    return count * unit;
  }

  /** In the largest unit that fits. */
  public static String text(long millis) {
    if (millis == Retention.FOREVER) {
      return FOREVER;
    }
    for (ChronoUnit unit : SHOWN_UNITS) {
      long size = unit.getDuration().toMillis();
      if (millis > 0 && millis % size == 0) {
        String plural = unit.name().toLowerCase(Locale.ROOT);
        return millis / size + " "
            + (millis == size ? plural.substring(0, plural.length() - 1) : plural);
      }
    }
    return millis + " milliseconds";
  }

  /** In seconds, as Phoenix writes it, if those can say it. */
  static String ttlText(long millis) {
    return millis % SECOND == 0 && millis / SECOND < Integer.MAX_VALUE
        ? String.valueOf(millis / SECOND)
        : text(millis);
  }
}
