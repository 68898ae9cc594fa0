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

  private final LoadOptions options;
  private final char separator;
  private final Convention<DecimalMark> marks;
  private final Convention<DateOrder> orders;

  Conventions(Source source, LoadOptions options) {
    this.options = options;
    separator = source.separator();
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

  /** A number as SQL spells it. What is no number is returned as it is. */
  String number(int field, String text, long line) {
    DecimalMark mark = options.decimal != null ? options.decimal : markOf(field, text, line);
    String number = mark.read(text);
    if (number == null && mark == DecimalMark.COMMA && DecimalMark.POINT.read(text) != null) {
      throw SqlError.BAD_CAST.with(Values.toSql(text) + " is not a number with a decimal comma.");
    }
    return number == null ? text : number;
  }

  private DecimalMark markOf(int field, String text, long line) {
    Set<DecimalMark> fitting = hasMark(text) ? DecimalMark.fitting(text) : Set.of();
    if (fitting.size() == 1) {
      DecimalMark only = fitting.iterator().next();
      marks.observe(field, only, text, line);
      return only;
    }
    return fitting.isEmpty() ? DecimalMark.POINT : markInDoubt(field, text);
  }

  /** For 1.234 and 1,234. Those who write decimal commas separate with semicolons, not commas. */
  DecimalMark markInDoubt(int field, String text) {
    boolean point = text.indexOf('.') >= 0;
    if (point && separator == ',') {
      return marks.assume(field, DecimalMark.POINT);
    }
    Optional<DecimalMark> shown = marks.find(field);
    if (shown.isPresent()) {
      return shown.get();
    } else if (point && separator != ';') {
      return marks.assume(field, DecimalMark.POINT);
    }
    throw marks.ambiguous(
        text, DecimalMark.POINT.read(text) + " or " + DecimalMark.COMMA.read(text));
  }

  /** The mark that the field is known to have. Its plain numbers then need no further thought. */
  Optional<DecimalMark> settledMark(int field) {
    return Optional.ofNullable(options.decimal).or(() -> marks.settled(field));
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
          Values.toSql(text) + " is not a date or time. Write it as yyyy-MM-dd HH:mm:ss, or give"
              + " its pattern, as in --date-format dd/MM/yy.",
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
    return orders.find(field).orElseThrow(() -> orders.ambiguous(text, "day or month first"));
  }
}
