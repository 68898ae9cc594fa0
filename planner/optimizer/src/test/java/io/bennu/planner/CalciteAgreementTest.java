package io.bennu.planner;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.type.Values;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Operators and standard functions give what Calcite's own implementations give. The values keep to
 * where their meanings agree: no overflow, no zero divisor, and no character above U+FFFF.
 */
class CalciteAgreementTest {
  private static final long SEED = 5;
  private static final int ROWS = 60;
  private static final String OF_ANY_TYPE =
      "a = b, a <> b, a < b, a <= b, a > b, a >= b, a IS NULL,"
          + " a IS NOT NULL, COALESCE(a, b) = b, CASE WHEN a < b THEN b ELSE a END = a";

  @ParameterizedTest(name = "{0}")
  @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
      BOOLEAN => a AND b, a OR b, NOT a, a IS TRUE, a IS FALSE
      BIGINT => a + b, a - b, a * b, a / b, MOD(a, b), -a, CAST(a AS VARCHAR), CAST(a AS DOUBLE), ABS(a), SIGN(a), ROUND(a, -2), TRUNCATE(a, -1)
      DOUBLE => a + b, a - b, a * b, a / b, -a, ABS(a), FLOOR(a), CEIL(a), SQRT(ABS(a))
      DECIMAL(12,2) => a + b, a - b, a * b, -a, FLOOR(a), CEIL(a), ROUND(a, 1), TRUNCATE(a, 1)
      VARCHAR => a || a, a LIKE 'a%', a LIKE '%!%_' ESCAPE '!', a SIMILAR TO '(a|b)+%', UPPER(a), CHAR_LENGTH(a), SUBSTRING(a FROM 0 FOR 3), SUBSTRING(a FROM 3), POSITION('b' IN a), TRIM(BOTH 'a' FROM a), TRIM(LEADING 'b' FROM a), REPLACE(a, 'ab', 'x')
      TIMESTAMP => YEAR(a), QUARTER(a), MONTH(a), WEEK(a), DAYOFYEAR(a), DAYOFMONTH(a), HOUR(a), MINUTE(a), SECOND(a), EXTRACT(CENTURY FROM a), EXTRACT(ISOYEAR FROM a), EXTRACT(DOW FROM a), EXTRACT(EPOCH FROM a), TIMESTAMPDIFF(DAY, a, b), DAYOFYEAR(FLOOR(a TO MONTH))
      """)
  void agreesOn(String type, String expressions) throws SQLException {
    Random random = new Random(SEED);
    String rows = IntStream.range(0, ROWS)
        .mapToObj(i -> "(%d, CAST(%s AS %s), CAST(%s AS %3$s))"
            .formatted(i, next(type, random), type, next(type, random)))
        .collect(Collectors.joining(", "));
    String sql = "SELECT %s, %s FROM (VALUES %s) AS t(n, a, b) ORDER BY n"
        .formatted(OF_ANY_TYPE, expressions, rows);

    List<String> actual = Stream.of(Results.of(sql).split("[,;] ", -1))
        .map(CalciteAgreementTest::comparable)
        .toList();
    assertThat(actual).as("seed " + SEED).isEqualTo(byCalcite(sql));
  }

  private static List<String> byCalcite(String sql) throws SQLException {
    List<String> values = new ArrayList<>();
    try (Connection calcite = DriverManager.getConnection("jdbc:calcite:");
        Statement statement = calcite.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
          values.add(comparable(Objects.toString(rows.getObject(i), "NULL")));
        }
      }
    }
    return values;
  }

  private static String next(String type, Random random) {
    if (random.nextInt(6) == 0) {
      return "NULL";
    }
    long number =
        (random.nextBoolean() ? 1 : -1) * random.nextLong(1, random.nextBoolean() ? 4 : 1_000_000);
    return switch (type) {
      case "BOOLEAN" -> String.valueOf(number > 0);
      case "BIGINT" -> String.valueOf(number);
      case "DOUBLE" -> number / 8.0 + "E0";
      case "VARCHAR" ->
        random
            .ints(random.nextInt(6), 0, 4)
            .mapToObj(i -> "ab%é".substring(i, i + 1))
            .collect(Collectors.joining("", "'", "'"));
      case "TIMESTAMP" -> "'" + Values.toText(Instant.ofEpochSecond(Math.abs(number) * 1999)) + "'";
      default -> BigDecimal.valueOf(number, 2).toPlainString();
    };
  }

  private static String comparable(String value) {
    return value.matches("-?[0-9.]+(E-?[0-9]+)?")
        ? new BigDecimal(value).stripTrailingZeros().toString()
        : value;
  }
}
