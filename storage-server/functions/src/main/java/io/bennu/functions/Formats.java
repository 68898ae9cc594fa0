package io.bennu.functions;

import static io.bennu.functions.Parameter.NUMBER;
import static io.bennu.functions.Parameter.TEXT;
import static io.bennu.functions.Parameter.TIME;

import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TemporalText;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.Values;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.ParsePosition;
import java.text.SimpleDateFormat;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** Dates and numbers to and from text, by the patterns of SimpleDateFormat and DecimalFormat. */
@SuppressWarnings("JavaUtilDate") // Phoenix's patterns are those of SimpleDateFormat.
final class Formats {
  private static final String USUAL_DATE = "yyyy-MM-dd HH:mm:ss.SSS";
  private static final String USUAL_NUMBER = "#,##0.###";

  /** Reading a number takes time that grows with the square of its length. */
  private static final int LONGEST_NUMBER = 1000;

  private Formats() {}

  static void define() {
    for (TypeKind kind : List.of(TypeKind.DATE, TypeKind.TIME, TypeKind.TIMESTAMP)) {
      Library.add("TO_" + kind, TEXT)
          .optional(TEXT, TEXT)
          .takingNulls()
          .returns(DataType.of(kind), a -> a.has(0) ? parseDate(a) : null);
      Library.add("TO_" + kind, TIME).returns(DataType.of(kind), a -> a.value(0));
    }
    Library.add("TO_CHAR", TIME)
        .optional(TEXT)
        .onStored(a -> new StoredCode.Steady(finestUnit(a.text(1, USUAL_DATE)).millis()))
        .returns(
            DataType.VARCHAR,
            a -> a.prepared(1, 2, () -> dateFormat(a.text(1, USUAL_DATE), ZoneId.of("GMT")))
                .format(Date.from(a.time(0))));
    Library.add("TO_CHAR", NUMBER)
        .optional(TEXT)
        .returns(DataType.VARCHAR, a -> numberFormat(a).format(a.value(0)));
    Library.add("TO_NUMBER", TEXT)
        .optional(TEXT)
        .returns(DataType.DECIMAL, a -> a.has(1) ? parseNumber(a) : a.value(0));
    Library.add("TO_NUMBER", TIME).optional(TEXT).returns(DataType.DECIMAL, a -> a.value(0));
    Library.add("TO_NUMBER", NUMBER).returns(DataType.DECIMAL, a -> a.exact(0));
  }

  /** No pattern tells apart two times within this unit. A quoted letter only makes it finer. */
  private static DateUnit finestUnit(String pattern) {
    if (pattern.contains("S")) {
      return DateUnit.MILLISECOND;
    } else if (pattern.contains("s")) {
      return DateUnit.SECOND;
    } else if (pattern.contains("m")) {
      return DateUnit.MINUTE;
    }
    return pattern.chars().anyMatch(letter -> "HhKka".indexOf(letter) >= 0)
        ? DateUnit.HOUR
        : DateUnit.DAY;
  }

  /** As in Phoenix, the usual pattern stands for any ISO text, and text may run on past others. */
  private static Instant parseDate(Arguments a) {
    String pattern = a.text(1, USUAL_DATE);
    SimpleDateFormat format =
        a.prepared(1, 3, () -> dateFormat(pattern, DateFunctions.zone(a.text(2, "GMT"))));
    TimeZone zone = format.getTimeZone();
    if (pattern.equals(USUAL_DATE)) {
      return TemporalText.parse(a.text(0), zone.toZoneId());
    }
    String text = a.text(0).strip();
    Date date = format.parse(text, new ParsePosition(0));
    format.setTimeZone(zone); // Parsing the name of a zone changes it.
    if (date == null) {
      throw SqlError.BAD_DATETIME.with(Values.toSql(a.value(0)) + " is not a date in the pattern "
          + Values.toSql(pattern) + ".");
    }
    return date.toInstant();
  }

  private static SimpleDateFormat dateFormat(String pattern, ZoneId zone) {
    SimpleDateFormat format;
    try {
      format = new SimpleDateFormat(pattern, Locale.US);
    } catch (IllegalArgumentException e) {
      throw SqlError.BAD_ARGUMENT.with(
          Values.toSql(pattern) + " is not a date pattern: " + e.getMessage() + ".", e);
    }
    GregorianCalendar calendar =
        new GregorianCalendar(TimeZone.getTimeZone(zone.normalized()), Locale.US);
    calendar.setGregorianChange(new Date(Long.MIN_VALUE));
    // As in Phoenix, a field that is too large carries over. But S counts milliseconds, so carrying
    // a longer fraction would add minutes.
    calendar.setLenient(!pattern.contains("SSSS"));
    if (calendar.getTimeZone().getID().equals("UTC")) {
      calendar.setTimeZone(TimeZone.getTimeZone("GMT"));
    }
    format.setCalendar(calendar);
    return format;
  }

  /** As in Phoenix, NULL unless the text starts with a number in the pattern. */
  private static @Nullable Object parseNumber(Arguments a) {
    String text = a.text(0).strip();
    return text.length() > LONGEST_NUMBER
        ? text
        : numberFormat(a).parse(text, new ParsePosition(0));
  }

  private static DecimalFormat numberFormat(Arguments a) {
    return a.prepared(1, 2, () -> {
      String pattern = a.text(1, USUAL_NUMBER);
      try {
        DecimalFormat format = new DecimalFormat(pattern, new DecimalFormatSymbols(Locale.US));
        format.setParseBigDecimal(true);
        return format;
      } catch (IllegalArgumentException e) {
        throw SqlError.BAD_ARGUMENT.with(
            Values.toSql(pattern) + " is not a number pattern. Use one such as '#,##0.00'.", e);
      }
    });
  }
}
