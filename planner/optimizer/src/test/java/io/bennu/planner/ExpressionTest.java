package io.bennu.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpressionTest {
  @ParameterizedTest
  @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
      2147483647 + 1 => 2147483648 => BIGINT
      -9223372036854775808 => -9223372036854775808 => BIGINT
      9223372036854775808 => 9223372036854775808 => DECIMAL(19,0)
      -7 / 2 => -3 => BIGINT
      7.0 / 2 => 3.5 => DECIMAL
      1.25 * 3 => 3.75 => DECIMAL(4,2)
      0.001 + 10 => 10.001 => DECIMAL(6,3)
      MOD(7, -3) => 1 => BIGINT
      1.5E2 => 150.0 => DOUBLE
      'a' || NULL || 1 || '日本' => a1日本 => VARCHAR
      'n' || 2 * 3 || 7 % 4 || 8 / 2 => n634 => VARCHAR
      'n' || -2 * 3 => n-6 => VARCHAR
      {fn CONCAT('a', 'b')} || 'c' => abc => VARCHAR
      'a' || 'b' = 'ab' => true => BOOLEAN
      CAST('1969-12-31 23:59:59.987654' AS TIMESTAMP(4)) => 1969-12-31 23:59:59.9876 => TIMESTAMP
      CAST('2024-03-01 08:00:00.9' AS TIME(0)) => 2024-03-01 08:00:00.000 => TIME
      CAST('ab' AS CHAR(4)) || '>' => ab  > => VARCHAR
      CHAR_LENGTH(CAST('ab' AS CHAR(4))) => 4 => INTEGER
      CASE WHEN TRUE THEN 'a' ELSE 'long' END || '>' => a> => VARCHAR
      CASE 2 WHEN 1 THEN 1 / 0 WHEN 2 THEN 1.5 END => 1.5 => DECIMAL(20,1)
      CASE WHEN FALSE THEN TO_DATE('x', 'yyyy') END => NULL => DATE
      CASE WHEN FALSE THEN CAST('x' AS INTEGER) ELSE 1 END => 1 => INTEGER
      COALESCE(NULL, 2, 3) => 2 => INTEGER
      NULLIF(2, 2) => NULL => INTEGER
      NULL => NULL => VARCHAR
      CAST(-2.5 AS INT) => -3 => INTEGER
      CAST(1.005 AS NUMERIC(5,2)) => 1.01 => DECIMAL(5,2)
      CAST(12 AS TEXT) => 12 => VARCHAR
      CAST(5 AS UNSIGNED_INT) => 5 => UNSIGNED_INT
      CAST(1 AS DOUBLE PRECISION) => 1.0 => DOUBLE
      CAST(0.5 AS REAL) => 0.5 => FLOAT
      CAST(86400000 AS DATE) => 1970-01-02 00:00:00.000 => DATE
      X'0aFF' => 0aff => VARBINARY
      X'61' = 'a' => true => BOOLEAN
      E'a\\tb''' = 'a' || E'\\u0009' || 'b''' => true => BOOLEAN
      'a\\b' => a\\b => VARCHAR
      '10' > 9 => true => BOOLEAN
      2 BETWEEN SYMMETRIC 3 AND 1 => true => BOOLEAN
      1 NOT IN (2, NULL) => NULL => BOOLEAN
      2 > ALL (0, 1) => true => BOOLEAN
      (1, NULL) < (2, 0) => true => BOOLEAN
      (1, NULL) <= (1, 0) => NULL => BOOLEAN
      (1, 2) BETWEEN (1, 1) AND (2, 0) => true => BOOLEAN
      NULL IS NOT DISTINCT FROM NULL => true => BOOLEAN
      (1 = NULL) IS UNKNOWN => true => BOOLEAN
      (1 = NULL) IS NOT TRUE => true => BOOLEAN
      'a%' LIKE 'a\\%' => true => BOOLEAN
      'a%' NOT LIKE 'a!%' {escape '!'} => false => BOOLEAN
      'AB' ILIKE 'a_' => true => BOOLEAN
      'abc' SIMILAR TO '(a|b)+c' => true => BOOLEAN
      UPPER('é') => É => VARCHAR
      UPPER(NULL) => NULL => VARCHAR
      LENGTH('a😀c') => 3 => INTEGER
      SUBSTRING('😀😁x😂' FROM 2 FOR 3) => 😁x😂 => VARCHAR
      POSITION('😁' IN '😀😀😁') => 3 => INTEGER
      TRIM('😀' FROM '😀😁😀') => 😁 => VARCHAR
      SUBSTRING('hello' FROM 1 + 1 FOR 3) => ell => VARCHAR
      SUBSTRING('hello', 4) => lo => VARCHAR
      TRIM(LEADING 'x' FROM 'xxax') => ax => VARCHAR
      TRIM('  a ') => a => VARCHAR
      POSITION('l' IN 'hello') => 3 => INTEGER
      REPLACE('aba', 'a', 'c') => cbc => VARCHAR
      OVERLAY('abcd' PLACING 'X' FROM 2 FOR 2) => aXd => VARCHAR
      OCTET_LENGTH(X'0102') => 2 => INTEGER
      {fn UCASE('a')} => A => VARCHAR
      ABS(-2147483648) => 2147483648 => BIGINT
      ABS(-1.50) => 1.50 => DECIMAL(3,2)
      ROUND(-2.5) => -3 => DECIMAL
      ROUND(123456789012345678901234567.891, 2) => 123456789012345678901234567.89 => DECIMAL
      ROUND(1250, -2) => 1300 => BIGINT
      ROUND(2.345E0, 1) => 2.3 => DECIMAL
      FLOOR(-1.5) => -2 => DECIMAL
      CEIL(1.5E0) => 2 => DECIMAL
      SIGN(-3) => -1 => INTEGER
      SQRT(16) + POWER(2, 3) => 12.0 => DOUBLE
      DATE '2024-02-28 18:30:00' + 1.25 => 2024-03-01 00:30:00.000 => DATE
      DATE '2024-01-01' + 1.0 / 24 => 2024-01-01 01:00:00.000 => DATE
      DATE '2024-03-01' - DATE '2024-02-28 12:00:00' => 1.5 => DECIMAL
      TIMESTAMP '2024-01-31 00:00:00.000000001' + INTERVAL '1' MONTH => 2024-02-29 00:00:00.000000001 => TIMESTAMP
      DATE '2024-01-01' - INTERVAL '100 01:30' DAY TO MINUTE => 2023-09-22 22:30:00.000 => DATE
      INTERVAL '-1.5' SECOND + DATE '2024-01-01' => 2023-12-31 23:59:58.500 => DATE
      DATE '2024-01-01' + INTERVAL '2' WEEK => 2024-01-15 00:00:00.000 => DATE
      DATE '2024-01-01' + INTERVAL '1' QUARTER => 2024-04-01 00:00:00.000 => DATE
      DATE '2024-01-01' - INTERVAL 3 HOURS => 2023-12-31 21:00:00.000 => DATE
      TIMESTAMPADD(YEAR, 2, DATE '2024-02-29') => 2026-02-28 00:00:00.000 => DATE
      {fn TIMESTAMPADD(SQL_TSI_DAY, 1, {d '2024-02-29'})} => 2024-03-01 00:00:00.000 => DATE
      TIMESTAMPDIFF(HOUR, DATE '2024-01-01', {ts '2024-01-02 03:59:00'}) => 27 => BIGINT
      TIMESTAMPDIFF(MILLISECOND, DATE '2023-01-01', DATE '2024-01-01') => 31536000000 => BIGINT
      FLOOR(DATE '2024-07-14 03:00:00' TO WEEK) => 2024-07-08 00:00:00.000 => DATE
      CEIL(DATE '2024-07-01' TO QUARTER) => 2024-07-01 00:00:00.000 => DATE
      CEIL(TIMESTAMP '2024-07-01 00:00:00.000000001' TO SECOND) => 2024-07-01 00:00:01.000 => TIMESTAMP
      LAST_DAY(DATE '1969-12-31 23:00:00') => 1969-12-31 00:00:00.000 => DATE
      EXTRACT(HOUR FROM DATE '1969-12-31 23:00:00') => 23 => INTEGER
      YEAR('2024-07-15') + MONTH(DATE '2024-07-15') => 2031 => BIGINT
      DAYOFWEEK(DATE '2024-07-15') => 1 => INTEGER
      FLOOR(DATE '1969-07-15 10:30:00' TO DAY) => 1969-07-15 00:00:00.000 => DATE
      LAST_DAY(DATE '2024-02-03') => 2024-02-29 00:00:00.000 => DATE
      TO_DATE('2024-07-15T10:00:00+02:00') => 2024-07-15 08:00:00.000 => DATE
      TO_DATE('15/7/1500', 'dd/MM/yyyy') => 1500-07-15 00:00:00.000 => DATE
      TO_TIME('08:05', 'HH:mm', 'GMT+5') => 1970-01-01 03:05:00.000 => TIME
      TO_TIMESTAMP('2024-07-15 10:00:00.123456') => 2024-07-15 10:00:00.123456 => TIMESTAMP
      NOW() - 1 => 2030-05-05 07:08:09.123 => DATE
      CURRENT_DATE() => 2030-05-06 07:08:09.123 => DATE
      CURRENT_TIMESTAMP => 2030-05-06 07:08:09.123456 => TIMESTAMP
      """)
  void hasTheValueAndType(String expression, String value, String type) {
    PlannedStatement.Query query = new TestCatalog(false).query("SELECT " + expression);
    assertThat(Results.of(query)).isEqualTo(value);
    assertThat(query.columns().get(0).type()).hasToString(type);
  }

  @ParameterizedTest
  @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
      9223372036854775807 + 1 => OUT_OF_RANGE
      ABS(-9223372036854775808) => OUT_OF_RANGE
      1E999 => OUT_OF_RANGE
      1 / 0 => DIVISION_BY_ZERO
      CAST('x' AS INTEGER) => BAD_CAST
      TO_DATE('30.02.2024', 'dd/MM/yyyy') => BAD_DATETIME
      TO_DATE('2024', 'yyyy', 'Nowhere') => BAD_ARGUMENT
      DATE '2024-13-01' => BAD_DATETIME
      DATE '2024-01-01' + INTERVAL 'x' DAY => BAD_DATETIME
      DATE '2024-01-01' + 1E18 => DATETIME_OUT_OF_RANGE
      SUBSTRING('a', 1, -1) => BAD_ARGUMENT
      (SELECT * FROM (VALUES 1, 2)) => MORE_THAN_ONE_ROW
      """)
  void fails(String expression, SqlError error) {
    assertThatThrownBy(() -> Results.of("SELECT " + expression))
        .isInstanceOfSatisfying(BennuException.class, e -> assertThat(e.error()).isEqualTo(error));
  }

  @ParameterizedTest
  @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
      SELECT AVG(a), SUM(a), COUNT(b), COUNT(*) FILTER (WHERE a > 1) FROM t => 2, 6, 2, 2
      SELECT AVG(a) FROM t WHERE a < 3 => 1.5
      SELECT b FROM t ORDER BY b DESC => NULL; y; x
      SELECT a % 2 odd, SUM(a) a FROM t GROUP BY odd HAVING SUM(a) > 2 => 1, 4
      SELECT a % 2, SUM(a) total FROM t GROUP BY 1 HAVING total < 3 => 0, 2
      SELECT a % 2 FROM t GROUP BY a % 2 ORDER BY a % 2 DESC => 1; 0
      SELECT UPPER(b) FROM t ORDER BY -a LIMIT 2 => NULL; Y
      SELECT a FROM t WHERE b LIKE b ORDER BY a => 1; 2
      SELECT a FROM t WHERE 2 IN (a, a + 1) ORDER BY a => 1; 2
      SELECT a FROM t WHERE ABS(a - 2) > 0 AND 1 / (a - 2) > 0 => 3
      SELECT a FROM t UNION SELECT 1.0 UNION SELECT NULL ORDER BY 1 => NULL; 1.0; 2.0; 3.0
      (SELECT a FROM t ORDER BY a LIMIT 2) ORDER BY a DESC LIMIT 1 => 2
      SELECT * FROM t JOIN (SELECT 2 a, 'z' c) u USING (a) => 2, y, z
      SELECT t.a, u.a FROM t FULL JOIN t u ON t.a = u.a + 2 ORDER BY 1, 2 => NULL, 2; NULL, 3; 1, NULL; 2, NULL; 3, 1
      SELECT t.a FROM t FULL JOIN t u ON t.a = u.a + 2 WHERE t.a < 3 ORDER BY 1 => 1; 2
      SELECT a FROM t WHERE (a, b) IN (SELECT a, b FROM t) ORDER BY a => 1; 2
      SELECT a FROM t WHERE (a, b) NOT IN (SELECT 1, 'x' UNION ALL SELECT 3, 'z') => 2
      SELECT a FROM t WHERE NOT COALESCE('z' IN (SELECT b FROM t), a = 1) ORDER BY a => 2; 3
      SELECT COUNT(*) FROM (SELECT RAND() r FROM t) WHERE r = r => 3
      SELECT COUNT(DISTINCT RAND()) FROM t => 3
      SELECT a, a FROM t ORDER BY a DESC LIMIT 1 => 3, 3
      SELECT *, a FROM t ORDER BY a DESC LIMIT 1 => 3, NULL, 3
      SELECT a / 2 a, COUNT(*) FROM t GROUP BY a / 2 ORDER BY a => 0, 1; 1, 2
      SELECT a / 2 a, COUNT(*) FROM t GROUP BY a ORDER BY 1 => 0, 1; 1, 1; 1, 1
      SELECT b, SUM(a) a FROM t GROUP BY b ORDER BY SUM(a) DESC LIMIT 1 => NULL, 3
      SELECT -a a FROM t ORDER BY a FETCH FIRST ROW ONLY => -3
      SELECT * FROM (SELECT t.a, u.a FROM t, t u WHERE t.a = u.a + 2) => 3, 1
      SELECT * FROM t NATURAL JOIN t u ORDER BY a => 1, x; 2, y
      SELECT a FROM t FULL JOIN (SELECT 4 a) u USING (a) ORDER BY a => 1; 2; 3; 4
      SELECT a FROM t WHERE a <> ANY (SELECT 2 FROM t u WHERE u.a = t.a) ORDER BY a => 1; 3
      SELECT (SELECT COUNT(*) FROM t u WHERE u.b = t.b OR u.a = 1) FROM t ORDER BY a => 1; 2; 1
      SELECT (SELECT u.b FROM t u WHERE u.a < t.a) FROM t WHERE a < 3 ORDER BY a => NULL; x
      SELECT (SELECT COUNT(*) FROM t u FULL JOIN t v ON u.a = v.a AND v.a <= t.a) FROM t ORDER BY a => 5; 4; 3
      SELECT (SELECT MAX(n) FROM (SELECT c + a n FROM (VALUES 1, 2) v(c))) FROM t ORDER BY a => 3; 4; 5
      SELECT (WITH w AS (SELECT a * 2 n) SELECT (SELECT n FROM w)) FROM t ORDER BY a => 2; 4; 6
      SELECT b, (SELECT SUM(u.a) FROM t u WHERE u.b <= t.b) FROM t GROUP BY b ORDER BY b => NULL, NULL; x, 1; y, 3
      SELECT b FROM t GROUP BY b HAVING SUM(a) > (SELECT AVG(a) FROM t) => NULL
      SELECT SUM((SELECT COUNT(*) FROM t u WHERE u.a <= t.a)) FROM t => 6
      SELECT a FROM t ORDER BY (SELECT -t.a) => 3; 2; 1
      SELECT a FROM t WHERE EXISTS (SELECT 1 FROM t u WHERE u.a > t.a LIMIT 1) ORDER BY a => 1; 2
      SELECT t.a, u.a FROM t LEFT JOIN t u ON t.a = u.a AND u.a IN (SELECT 2) ORDER BY 1 => 1, NULL; 2, 2; 3, NULL
      SELECT t.a, u.a FROM t JOIN t u ON u.a = (SELECT MAX(a) FROM t v WHERE v.a < t.a) ORDER BY 1 => 2, 1; 3, 2
      """)
  void answers(String query, String rows) {
    assertThat(Results.of("WITH t(a, b) AS (VALUES (1, 'x'), (2, 'y'), (3, NULL)) " + query))
        .isEqualTo(rows);
  }

  @Test
  void theFieldsOfADateAreThoseOfTheIsoCalendar() {
    PlannedStatement.Query query = new TestCatalog(false)
        .query(
            "SELECT YEAR(d), QUARTER(d), MONTH(d), WEEK(d), DAYOFYEAR(d),"
                + " DAYOFMONTH(d), DAYOFWEEK(d), HOUR(d), MINUTE(d), SECOND(d) FROM (SELECT CAST(? AS TIMESTAMP) d)");
    List<TemporalField> fields = List.of(
        ChronoField.YEAR,
        IsoFields.QUARTER_OF_YEAR,
        ChronoField.MONTH_OF_YEAR,
        IsoFields.WEEK_OF_WEEK_BASED_YEAR,
        ChronoField.DAY_OF_YEAR,
        ChronoField.DAY_OF_MONTH,
        ChronoField.DAY_OF_WEEK,
        ChronoField.HOUR_OF_DAY,
        ChronoField.MINUTE_OF_HOUR,
        ChronoField.SECOND_OF_MINUTE);
    new Random(1).longs(3_000, -20_000_000_000_000L, 20_000_000_000_000L).forEach(millis -> {
      OffsetDateTime time = Instant.ofEpochMilli(millis).atOffset(ZoneOffset.UTC);
      assertThat("[" + Results.of(query, time.toInstant()) + "]")
          .as("%s", time)
          .isEqualTo(fields.stream().map(time::get).toList().toString());
    });
  }

  @Test
  void phoenixModeHasNoEmptyStringAndReadsEscapes() {
    String sql = "SELECT '' IS NULL, 'a\\\\b', 'it\\'s', 'a_' LIKE 'a\\_', 'a' LIKE 'a' ESCAPE ''";
    assertThat(Results.of(new TestCatalog(true).query(sql)))
        .isEqualTo("true, a\\b, it's, true, true");
  }

  @Test
  void parametersKeepTheirValues() {
    BigDecimal fraction = new BigDecimal("1.5");
    assertThat(Results.of(
            "SELECT 1 < ?, 2 * ?, 2.0 * ?, CAST(? AS INTEGER)", fraction, 3L, fraction, fraction))
        .isEqualTo("true, 6, 3, 2");
    assertThat(Results.of(
            "SELECT SUBSTRING(?, ?, ?), ROUND(?, ?), YEAR(?)",
            "hello",
            2L,
            2L,
            fraction,
            0L,
            Instant.EPOCH))
        .isEqualTo("el, 2, 1970");
    assertThatThrownBy(() -> Results.of("SELECT 2 * ?", fraction)).hasMessageContaining("1.5");
  }
}
