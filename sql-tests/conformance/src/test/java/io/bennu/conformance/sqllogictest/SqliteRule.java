package io.bennu.conformance.sqllogictest;

import io.bennu.parser.Lexer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A rule in which SQLite differs from Phoenix. Each can be spelt out in a query, which must then
 * give exactly SQLite's answer for the difference to count as one by design.
 */
enum SqliteRule {
  /** {@code a / b} becomes {@code a / NULLIF(b, 0)}. */
  DIVISION_BY_ZERO_IS_NULL {
    @Override
    void spellAt(List<String> tokens, int index) {
      if (tokens.get(index).equals("/")) {
        tokens.addAll(operandEnd(tokens, index + 1), List.of(",", "0", ")"));
        tokens.addAll(index + 1, List.of("NULLIF", "("));
      }
    }
  },
  /** {@code CAST(a AS INTEGER)} becomes {@code CAST(TRUNC(a) AS INTEGER)}. */
  CAST_TRUNCATES {
    @Override
    void spellAt(List<String> tokens, int index) {
      int end = tokens.get(index).equals("CAST") ? operandEnd(tokens, index) : 0;
      if (end > 0 && tokens.get(end - 2).equals("INTEGER")) {
        tokens.add(end - 3, ")");
        tokens.addAll(index + 2, List.of("TRUNC", "("));
      }
    }
  },
  /** The types INTEGER and REAL become BIGINT and DOUBLE. */
  NUMBERS_HAVE_64_BITS {
    @Override
    void spellAt(List<String> tokens, int index) {
      String token = tokens.get(index);
      tokens.set(index, Map.of("INTEGER", "BIGINT", "REAL", "DOUBLE").getOrDefault(token, token));
    }
  },
  /** {@code AVG(a)} becomes {@code CAST(AVG(a) AS DOUBLE)}. */
  AVERAGE_IS_FLOATING {
    @Override
    void spellAt(List<String> tokens, int index) {
      if (tokens.get(index).equals("AVG")) {
        tokens.addAll(operandEnd(tokens, index), List.of("AS", "DOUBLE", ")"));
        tokens.addAll(index, List.of("CAST", "("));
      }
    }
  },
  /** A column that is selected but not aggregated becomes {@code ANY_VALUE(column)}. */
  UNGROUPED_COLUMNS_ARE_ALLOWED {
    /** Only where the file says that PostgreSQL refuses the query for this reason too. */
    @Override
    boolean canApplyTo(LogicRecord record) {
      return record.conditions().stream().anyMatch(line -> line.contains("strict column usage"));
    }

    @Override
    void spellAt(List<String> tokens, int index) {
      boolean startsColumn = index > 0
          && tokens.get(index).matches("(?i)(col|tab|cor)\\d")
          && tokens
              .get(index - 1)
              .matches("[-+*/(,<=>]+|SELECT|ALL|DISTINCT|CASE|WHEN|THEN|ELSE|AND|OR|NOT|BETWEEN");
      boolean aggregated = IntStream.range(0, index)
          .anyMatch(
              i -> tokens.get(i).matches("COUNT|SUM|AVG|MIN|MAX") && operandEnd(tokens, i) > index);
      if (startsColumn && !aggregated && index < tokens.indexOf("FROM")) {
        tokens.add(operandEnd(tokens, index), ")");
        tokens.addAll(index, List.of("ANY_VALUE", "("));
      }
    }
  };

  boolean canApplyTo(LogicRecord record) {
    return true;
  }

  /** Changes no token before the index. */
  abstract void spellAt(List<String> tokens, int index);

  static String spell(List<SqliteRule> rules, String sql) {
    List<String> tokens = new ArrayList<>();
    for (Lexer lexer = new Lexer(sql, false); lexer.next() != Lexer.Kind.END; ) {
      tokens.add(lexer.text());
    }
    for (SqliteRule rule : rules) {
      for (int index = tokens.size() - 1; index >= 0; index--) {
        rule.spellAt(tokens, index);
      }
    }
    return String.join(" ", tokens);
  }

  /** The index after a signed number, name, call, CASE or expression in parentheses. */
  private static int operandEnd(List<String> tokens, int start) {
    int depth = 0;
    for (int index = start; index < tokens.size() - 1; index++) {
      String token = tokens.get(index);
      depth += token.matches("\\(|CASE") ? 1 : token.matches("\\)|END") ? -1 : 0;
      if (depth == 0 && !token.matches("[-+.]") && !tokens.get(index + 1).matches("[(.]")) {
        return index + 1;
      }
    }
    return tokens.size();
  }
}
