package io.bennu.planner;

import io.bennu.api.type.DataType;
import io.bennu.api.type.Values;
import io.bennu.parser.Lexer;
import io.bennu.parser.Lexer.Kind;
import io.bennu.planner.expr.Literals;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Reads the value of the literal at a lexer's token, without Calcite. */
final class LiteralReader {
  private static final int LONGEST_LONG = 18;

  private final String sql;
  private final boolean phoenixMode;
  private final Lexer lexer;

  LiteralReader(String sql, boolean phoenixMode, Lexer lexer) {
    this.sql = sql;
    this.phoenixMode = phoenixMode;
    this.lexer = lexer;
  }

  /** Reads a literal up to its last token. Null if there is none. */
  @Nullable
  Object read() {
    if (lexer.kind() == Kind.STRING) {
      String value = lexer.stringValue();
      return value.isEmpty() && phoenixMode ? null : Values.assign(DataType.VARCHAR, value);
    } else if (lexer.kind() == Kind.WORD) {
      DataType type = lexer.is("TIMESTAMP") ? DataType.TIMESTAMP : DataType.DATE;
      boolean temporal = lexer.is("TIMESTAMP") || lexer.is("DATE") || lexer.is("TIME");
      Object text = temporal && lexer.next() == Kind.STRING ? read() : null;
      return text == null ? null : Values.assign(type, text);
    }
    boolean negative = lexer.first() == '-';
    if (negative || lexer.first() == '+') {
      lexer.next();
    }
    return lexer.kind() == Kind.NUMBER ? number(negative) : null;
  }

  private @Nullable Object number(boolean negative) {
    int digits = lexer.end() - lexer.start();
    boolean whole = digits <= LONGEST_LONG;
    boolean exact = true;
    for (int i = lexer.start(); i < lexer.end(); i++) {
      char c = sql.charAt(i);
      whole &= c >= '0' && c <= '9';
      exact &= c != 'e' && c != 'E';
    }
    if (whole) {
      long value = Long.parseLong(sql, lexer.start(), lexer.end(), 10);
      return negative ? -value : value;
    } else if (digits > DataType.MAX_DECIMAL_DIGITS) {
      return null; // As a literal, it is rounded.
    }
    BigDecimal value = new BigDecimal(lexer.text());
    return Literals.number(negative ? value.negate() : value, exact);
  }
}
