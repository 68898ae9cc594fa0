package io.bennu.planner.function;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.Values;
import io.bennu.planner.expr.StrictFunction;
import io.bennu.planner.expr.Types;
import java.text.ParsePosition;
import java.text.SimpleDateFormat;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;

/** TO_DATE, TO_TIME and TO_TIMESTAMP: text, then an optional pattern and an optional zone. */
final class DateParsing {
  private DateParsing() {}

  static Expr call(String name, DataType type, List<Expr> operands) {
    Expr first = operands.get(0);
    if (operands.size() == 1 && first.type().category() == TypeKind.Category.TEMPORAL) {
      return Types.cast(first, type);
    }
    List<Expr> texts = operands.stream()
        .map(operand -> Types.require(operand, DataType.VARCHAR, name))
        .toList();
    if (texts.size() == 1) {
      return Types.cast(texts.get(0), type);
    }
    return StrictFunction.call(name, type, texts, values -> {
      ZoneId zone = values.length > 2 ? zone((String) values[2]) : ZoneOffset.UTC;
      return parse((String) values[0], (String) values[1], zone);
    });
  }

  @SuppressWarnings("JavaUtilDate") // Phoenix's patterns are those of SimpleDateFormat.
  private static Instant parse(String text, String pattern, ZoneId zone) {
    SimpleDateFormat format;
    try {
      format = new SimpleDateFormat(pattern, Locale.US);
    } catch (IllegalArgumentException e) {
      throw SqlError.BAD_ARGUMENT.with(
          Values.toSql(pattern) + " is not a date pattern: " + e.getMessage() + ".", e);
    }
    // This calendar is Gregorian in every year, as Bennu's dates are.
    format.setCalendar(GregorianCalendar.from(Instant.EPOCH.atZone(zone)));
    format.setLenient(false);
    String trimmed = text.strip();
    ParsePosition position = new ParsePosition(0);
    Date date = format.parse(trimmed, position);
    if (date == null || position.getIndex() < trimmed.length()) {
      throw SqlError.BAD_DATETIME.with(
          Values.toSql(text) + " is not a date in the pattern " + Values.toSql(pattern) + ".");
    }
    return date.toInstant();
  }

  private static ZoneId zone(String name) {
    try {
      return name.equalsIgnoreCase("LOCAL")
          ? ZoneId.systemDefault()
          : ZoneId.of(name, ZoneId.SHORT_IDS);
    } catch (DateTimeException e) {
      throw SqlError.BAD_ARGUMENT.with(
          Values.toSql(name) + " is not a time zone. Use one such as 'GMT+1' or 'Europe/Paris'.",
          e);
    }
  }
}
