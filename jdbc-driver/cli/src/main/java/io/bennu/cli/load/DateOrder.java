package io.bennu.cli.load;

import static java.util.Objects.requireNonNullElse;

import java.time.Month;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The two ways to read 01/02/2024, and the spellings of dates that are not ISO 8601. */
enum DateOrder {
  DAY_FIRST,
  MONTH_FIRST;

  private static final String TIME = "(?:(?:,? +|T)(.+))?";
  private static final Pattern YEAR_LAST =
      Pattern.compile("(\\d\\d?)([-/.]) ?(\\d\\d?)\\2 ?(\\d{4})" + TIME);
  private static final Pattern YEAR_FIRST =
      Pattern.compile("(\\d{4})([-/.])(\\d\\d?)\\2(\\d\\d?)" + TIME);
  private static final Pattern DAY_THEN_NAME = Pattern.compile(
      "(?:[A-Za-z]{3,9},? )?(\\d\\d?)(?:st|nd|rd|th|\\.)?[- /]([A-Za-z]{3,9})[.,]?[- /](\\d{4})"
          + TIME);
  private static final Pattern NAME_THEN_DAY = Pattern.compile(
      "(?:[A-Za-z]{3,9},? )?([A-Za-z]{3,9})\\.? (\\d\\d?)(?:st|nd|rd|th)?,? (\\d{4})" + TIME);
  private static final Pattern HALF_DAY =
      Pattern.compile("(?i)(0?[1-9]|1[0-2])(:[\\d:.]+)? ?([AP])\\.?M\\.?");

  /** The text in ISO 8601 if it starts with a date that people write, or else null. */
  @Nullable
  String toIso(String written) {
    String text = written.replaceAll("\\h", " ").strip();
    Matcher date = YEAR_FIRST.matcher(text);
    if (date.matches()) {
      return iso(date.group(1), number(date, 3), number(date, 4), date.group(5));
    } else if (date.usePattern(YEAR_LAST).matches()) {
      boolean dayFirst = this == DAY_FIRST;
      int month = number(date, dayFirst ? 3 : 1);
      return iso(date.group(4), month, number(date, dayFirst ? 1 : 3), date.group(5));
    } else if (date.usePattern(DAY_THEN_NAME).matches()) {
      return iso(date.group(3), month(date.group(2)), number(date, 1), date.group(4));
    } else if (date.usePattern(NAME_THEN_DAY).matches()) {
      return iso(date.group(3), month(date.group(1)), number(date, 2), date.group(4));
    }
    return HALF_DAY.matcher(text).matches() ? clock(text) : null;
  }

  /** The orders in which the text is a date. Those who write points put the day first. */
  static Set<DateOrder> fitting(String text) {
    Set<DateOrder> orders = EnumSet.allOf(DateOrder.class);
    orders.removeIf(order -> order.toIso(text) == null);
    Matcher date = YEAR_LAST.matcher(text.strip());
    return orders.size() > 1 && date.matches() && date.group(2).equals(".")
        ? EnumSet.of(DAY_FIRST)
        : orders;
  }

  private static int number(Matcher parts, int group) {
    return Integer.parseInt(parts.group(group));
  }

  private static int month(String name) {
    String start = name.toUpperCase(Locale.ROOT);
    return Stream.of(Month.values())
        .filter(month -> month.name().startsWith(start))
        .mapToInt(Month::getValue)
        .findFirst()
        .orElse(0);
  }

  private static @Nullable String iso(String year, int month, int day, @Nullable String time) {
    if (month < 1 || month > Month.DECEMBER.getValue()) {
      return null;
    }
    return year + "-" + month + "-" + day + (time == null ? "" : " " + clock(time));
  }

  private static String clock(String time) {
    Matcher half = HALF_DAY.matcher(time);
    if (!half.matches()) {
      return time.replaceFirst(" ?(UTC|GMT)$", "Z");
    }
    int hour = number(half, 1) % 12 + (half.group(3).equalsIgnoreCase("P") ? 12 : 0);
    return hour + requireNonNullElse(half.group(2), ":00");
  }
}
