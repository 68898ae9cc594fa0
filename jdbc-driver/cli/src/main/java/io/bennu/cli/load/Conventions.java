package io.bennu.cli.load;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.TemporalText;
import io.bennu.api.type.Values;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads numbers and dates as this file spells them. */
final class Conventions {
  private static final Pattern DIGITS = Pattern.compile("-?\\d+([.,]\\d+)?");

  /** How far to look for a sign against what is all but sure. */
  private static final int GLANCE_ROWS = 1_000;

  private final LoadOptions options;
  private final Source source;
  private final Notices notices;
  private final Convention<DecimalMark> marks;
  private final Convention<DateOrder> orders;

  Conventions(Source source, LoadOptions options, Notices notices) {
    this.options = options;
    this.source = source;
    this.notices = notices;
    marks = new Convention<>(
        source,
        text -> hasMark(text) ? DecimalMark.fitting(text) : Set.of(),
        "add --decimal point or --decimal comma");
    orders = new Convention<>(
        source, DateOrder::fitting, "add --date-format day-first or --date-format month-first");
  }

  /** Names the fields whose values may settle a doubt. */
  void learnFrom(List<Integer> numberFields, List<Integer> dateFields) {
    marks.learnFrom(numberFields);
    orders.learnFrom(dateFields);
  }

  private static boolean hasMark(String text) {
    return text.indexOf('.') >= 0 || text.indexOf(',') >= 0;
  }

  /**
   * A number as SQL spells it. What is no number is returned as it is.
   *
   * @param whole whether the column is of integers, where 1.000 is as likely a thousand as one
   */
  String number(int field, String text, long line, boolean whole) {
    DecimalMark mark = statedMark(field).orElseGet(() -> markOf(field, text, line, whole));
    String number = mark.read(text);
    if (number == null && mark == DecimalMark.COMMA && DecimalMark.POINT.read(text) != null) {
      throw SqlError.BAD_CAST.with(Values.toSql(text) + " is not a number with a decimal comma.");
    }
    return number == null ? text : number;
  }

  private Optional<DecimalMark> statedMark(int field) {
    return source.hasStandardNumbers(field)
        ? Optional.of(DecimalMark.POINT)
        : Optional.ofNullable(options.decimal);
  }

  private DecimalMark markOf(int field, String text, long line, boolean whole) {
    Set<DecimalMark> fitting = hasMark(text) ? DecimalMark.fitting(text) : Set.of();
    if (fitting.size() == 1) {
      DecimalMark only = fitting.iterator().next();
      marks.observe(field, only, text, line);
      return only;
    }
    return fitting.isEmpty() ? DecimalMark.POINT : markInDoubt(field, text, whole);
  }

  /** For 1.234 and 1,234. Those who write decimal commas seldom separate with commas. */
  DecimalMark markInDoubt(int field, String text, boolean whole) {
    char separator = source.separator();
    boolean likelyPoint = text.indexOf('.') >= 0 && !whole && separator != ';';
    if (likelyPoint && source instanceof JsonSource) {
      // The field may mix text with JSON's own numbers.
      return marks.assume(field, DecimalMark.POINT);
    }
    Optional<DecimalMark> shown =
        marks.find(field, likelyPoint && separator == ',' ? GLANCE_ROWS : Long.MAX_VALUE);
    if (shown.isPresent()) {
      return shown.get();
    } else if (!likelyPoint) {
      throw marks.ambiguous(
          text, DecimalMark.POINT.read(text) + " or " + DecimalMark.COMMA.read(text));
    } else if (separator != ',') {
      notices.once(
          "point",
          () ->
              "%s is read with a decimal point. If points separate thousands, add --decimal comma."
                  .formatted(Values.toSql(text)));
    }
    return marks.assume(field, DecimalMark.POINT);
  }

  /** The mark that the field is known to have. Its plain numbers then need no further thought. */
  Optional<DecimalMark> settledMark(int field) {
    return statedMark(field).or(() -> marks.settled(field));
  }

  Instant date(int field, String text, long line) {
    String stripped = text.strip();
    Instant stated = options.dateFormat.reader().apply(stripped);
    if (stated != null) {
      return stated;
    }
    Instant plain = PlainText.date(stripped);
    if (plain != null) {
      return plain;
    } else if (DIGITS.matcher(stripped).matches()) {
      throw SqlError.BAD_DATETIME.with(Values.toSql(text) + " is a number, not a date. Say what it"
          + " counts with --date-format excel, epoch-seconds or epoch-millis, or give a pattern"
          + " such as yyyyMMdd.");
    }
    DateOrder order = options.dateFormat.order();
    String iso = (order != null ? order : orderOf(field, stripped, line)).toIso(stripped);
    try {
      return TemporalText.parse(iso == null ? stripped : iso);
    } catch (BennuException e) {
      throw SqlError.BAD_DATETIME.with(
          Values.toSql(text) + " is not a date or time"
              + (order == null && DateFormat.hasShortYear(stripped)
                  ? " with a whole year. To read it, add --date-format day-first or --date-format month-first."
                  : ". Write it as yyyy-MM-dd HH:mm:ss, or give its pattern, as in --date-format yy.MM.dd."),
          e);
    }
  }

  private DateOrder orderOf(int field, String text, long line) {
    Set<DateOrder> fitting = DateOrder.fitting(text);
    if (fitting.size() == 1) {
      DateOrder only = fitting.iterator().next();
      orders.observe(field, only, text, line);
      return only;
    } else if (Objects.equals(DateOrder.DAY_FIRST.toIso(text), DateOrder.MONTH_FIRST.toIso(text))) {
      return DateOrder.DAY_FIRST;
    }
    return orders
        .find(field, Long.MAX_VALUE)
        .orElseThrow(() -> orders.ambiguous(text, "day or month first"));
  }
}
