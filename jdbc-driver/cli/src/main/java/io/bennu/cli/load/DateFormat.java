package io.bennu.cli.load;

import static java.util.Objects.requireNonNullElse;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TemporalText;
import io.bennu.api.type.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/**
 * What {@code --date-format} says.
 *
 * @param counts whether dates are plain numbers
 * @param reader gives null for text of another form, which is then read as without the option
 */
record DateFormat(
    @Nullable DateOrder order, boolean counts, Function<String, @Nullable Instant> reader) {
  static final DateFormat UNSTATED = new DateFormat(null, false, text -> null);

  private static final Pattern NUMBER = Pattern.compile("-?\\d{1,18}([.,]\\d{1,30})?");
  private static final Pattern SHORT_YEAR = Pattern.compile("(?<!y)yy(?!y)");
  private static final Pattern SHORT_DATE =
      Pattern.compile("(\\d\\d?([-/. ])(?:\\d\\d?|[A-Za-z]{3})\\2)(\\d\\d)((?:[ ,].*)?)");
  private static final int FIRST_SHORT_YEAR = 1969;
  private static final long DAY_MILLIS = 86_400_000;

  /** The serial number of 1970-01-01. */
  private static final BigDecimal EXCEL_EPOCH = BigDecimal.valueOf(25_569);

  /** Before 1900-03-01, spreadsheets disagree by a day. Below 1 is a time of day. */
  private static final int FIRST_AGREED_SERIAL = 61;

  static final class Converter implements ITypeConverter<DateFormat> {
    @Override
    public DateFormat convert(String name) {
      return switch (name) {
        case "day-first" -> ordered(DateOrder.DAY_FIRST);
        case "month-first" -> ordered(DateOrder.MONTH_FIRST);
        case "excel" -> counted(DateFormat::serialToMillis);
        case "epoch-seconds" -> counted(seconds -> seconds.movePointRight(3));
        case "epoch-millis" -> counted(millis -> millis);
        default -> patterned(name);
      };
    }
  }

  /** Whether it is like 1/31/24 or 31-Jan-24, which is read only once its order is stated. */
  static boolean hasShortYear(String text) {
    return SHORT_DATE.matcher(text).matches();
  }

  private static DateFormat ordered(DateOrder order) {
    return new DateFormat(order, false, text -> {
      Matcher date = SHORT_DATE.matcher(text);
      if (!date.matches()) {
        return null;
      }
      int year =
          FIRST_SHORT_YEAR + Math.floorMod(Integer.parseInt(date.group(3)) - FIRST_SHORT_YEAR, 100);
      String iso = order.toIso(date.group(1) + year + date.group(4));
      try {
        return iso == null ? null : TemporalText.parse(iso);
      } catch (BennuException noSuchDay) {
        return null;
      }
    });
  }

  private static BigDecimal serialToMillis(BigDecimal serial) {
    boolean timeOfDay = serial.signum() >= 0 && serial.compareTo(BigDecimal.ONE) < 0;
    if (!timeOfDay && serial.compareTo(BigDecimal.valueOf(FIRST_AGREED_SERIAL)) < 0) {
      throw SqlError.BAD_DATETIME.with(
          serial + " is before March 1900, where spreadsheets differ.");
    }
    return (timeOfDay ? serial : serial.subtract(EXCEL_EPOCH))
        .multiply(BigDecimal.valueOf(DAY_MILLIS))
        .setScale(0, RoundingMode.HALF_UP);
  }

  private static DateFormat counted(UnaryOperator<BigDecimal> toMillis) {
    return new DateFormat(
        null,
        true,
        text -> NUMBER.matcher(text).matches()
            ? (Instant) Values.cast(
                DataType.TIMESTAMP, toMillis.apply(new BigDecimal(text.replace(',', '.'))))
            : null);
  }

  private static DateFormat patterned(String pattern) {
    String fields = pattern.replaceAll("'[^']*'", "");
    if (isSlip(fields)) {
      throw new TypeConversionException(
          "write the year as yyyy, the month as MM, the day as dd, the hour as HH or as hh with a,"
              + " and its minutes as mm");
    }
    DateTimeFormatter format;
    try {
      format = withShortYears(pattern)
          .parseDefaulting(ChronoField.ERA, 1)
          .toFormatter(Locale.ENGLISH)
          .withResolverStyle(ResolverStyle.STRICT);
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException(
          "give day-first, month-first, excel, epoch-seconds, epoch-millis or a pattern: "
              + e.getMessage());
    }
    boolean dated = fields.matches(".*[yuMd].*");
    DateOrder order = fields.matches("[^yuM]*d.*M.*")
        ? DateOrder.DAY_FIRST
        : fields.matches("[^yud]*M.*d.*") ? DateOrder.MONTH_FIRST : null;
    return new DateFormat(order, false, text -> parse(format, dated, text));
  }

  /** Whether a letter is in the wrong case, which would drop or change part of each value. */
  private static boolean isSlip(String fields) {
    return fields.contains("Y")
        || (fields.contains("D") && fields.contains("M"))
        || (fields.matches(".*[hK].*") && !fields.contains("a"))
        || (fields.contains("m") && !fields.matches(".*[HhKk].*"))
        || (fields.contains("s") && !fields.contains("m"))
        || (fields.contains("S") && !fields.contains("s"))
        || fields.matches(".*[Hh].?M.*");
  }

  /** As in POSIX, and unlike in Java, 69 to 99 are years of the twentieth century. */
  private static DateTimeFormatterBuilder withShortYears(String pattern) {
    DateTimeFormatterBuilder format = new DateTimeFormatterBuilder().parseCaseInsensitive();
    Matcher year = SHORT_YEAR.matcher(pattern);
    if (!year.find()) {
      return format.appendPattern(pattern);
    }
    return format
        .appendPattern(pattern.substring(0, year.start()))
        .appendValueReduced(ChronoField.YEAR_OF_ERA, 2, 2, FIRST_SHORT_YEAR)
        .appendPattern(pattern.substring(year.end()));
  }

  private static @Nullable Instant parse(DateTimeFormatter format, boolean dated, String text) {
    try {
      TemporalAccessor parsed = format.parse(text);
      LocalDate date = dated ? LocalDate.from(parsed) : LocalDate.EPOCH;
      LocalTime time = requireNonNullElse(parsed.query(TemporalQueries.localTime()), LocalTime.MIN);
      return date.atTime(time)
          .atZone(requireNonNullElse(parsed.query(TemporalQueries.zone()), ZoneOffset.UTC))
          .toInstant();
    } catch (DateTimeException otherForm) {
      return null;
    }
  }
}
