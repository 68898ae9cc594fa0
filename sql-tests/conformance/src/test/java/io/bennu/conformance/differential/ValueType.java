package io.bennu.conformance.differential;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Random;

/** Column types, with few enough values that random predicates and joins often match. */
enum ValueType {
  SMALLINT("SMALLINT", Family.NUMBER),
  INTEGER("INTEGER", Family.NUMBER),
  BIGINT("BIGINT", Family.NUMBER),
  DECIMAL("DECIMAL(6,2)", Family.NUMBER),
  WIDE_DECIMAL("DECIMAL(25,3)", Family.NUMBER),
  DOUBLE("DOUBLE PRECISION", Family.NUMBER),
  VARCHAR("VARCHAR", Family.TEXT),
  CHAR("CHAR(2)", Family.TEXT),
  DATE("DATE", Family.TIME),
  TIMESTAMP("TIMESTAMP", Family.TIME),
  BOOLEAN("BOOLEAN", Family.TRUTH);

  /** Types whose values can be compared. */
  enum Family {
    NUMBER,
    TEXT,
    TIME,
    TRUTH
  }

  private static final List<String> WORDS = List.of("", "a", "ab", "abc", "b", "ba", "it's", "é");
  private static final List<String> PAIRS = List.of("ab", "ba", "bb");
  private static final LocalDateTime FIRST_TIME = LocalDateTime.of(1969, 12, 31, 12, 0);

  final String sql;
  final Family family;

  ValueType(String sql, Family family) {
    this.sql = sql;
    this.family = family;
  }

  /** H2's DATE has no time of day. */
  String h2Sql() {
    return family == Family.TIME ? "TIMESTAMP(9)" : sql;
  }

  boolean nullableInKey() {
    return this == VARCHAR || this == DECIMAL || this == WIDE_DECIMAL;
  }

  Object next(Random random) {
    return switch (this) {
      case SMALLINT, INTEGER -> Integer.valueOf(random.nextInt(6) - 2);
      case BIGINT -> Long.valueOf(random.nextInt(8) - 3);
      case DECIMAL, WIDE_DECIMAL -> BigDecimal.valueOf((random.nextInt(9) - 3) * 5L, 1);
      case DOUBLE -> Double.valueOf((random.nextInt(9) - 3) / 2.0);
      case VARCHAR -> WORDS.get(random.nextInt(WORDS.size()));
      case CHAR -> PAIRS.get(random.nextInt(PAIRS.size()));
      case DATE -> FIRST_TIME.plusHours(6L * random.nextInt(5));
      case TIMESTAMP -> FIRST_TIME.plusHours(6L * random.nextInt(4)).plusNanos(random.nextInt(2));
      case BOOLEAN -> random.nextBoolean();
    };
  }

  static String literal(Object value) {
    if (value instanceof String text) {
      return "'" + text.replace("'", "''") + "'";
    } else if (value instanceof LocalDateTime time) {
      return "TIMESTAMP '" + DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' ')
          + "'";
    }
    return value instanceof Double ? value + "E0" : String.valueOf(value);
  }
}
