package io.bennu.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FunctionTest {
  @ParameterizedTest
  @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
      SUBSTR('hello', 0, 2) => he
      SUBSTR('hello', -5, 2) => he
      SUBSTR('hello', -6, 2) => NULL
      SUBSTR('hello', 6) => NULL
      SUBSTR('hello', 2, 0) => NULL
      SUBSTR('a😀b', -2, 9223372036854775807) => 😀b
      SUBSTRING('hello' FROM -1 FOR 4) => he
      SUBSTRING('hello' FROM 9) || '|' => |
      SUBSTR(CAST('ab' AS CHAR(5)), 1, 4) = 'ab' => true
      SUBSTR(CAST('ab' AS CHAR(5)), 2) || '|' => b   |
      UPPER(CAST('ab' AS CHAR(5))) = 'AB' => true
      UPPER('i', 'tr') || LOWER('I', 'tr_TR') => İı
      INITCAP('éa b-cD') => Éa B-Cd
      REVERSE('a😀b') => b😀a
      INSTR('😀ab', 'b') => 3
      POSITION('l' IN 'hello' FROM 4) => 4
      LPAD('😀', 4, 'xy') || RPAD('abc', 2) => xyx😀ab
      LEFT('hello', 2) || RIGHT('hello', 9) || LEFT('a', -1) => hehello
      LTRIM('xya', 'yx') || RTRIM('b  ') => ab
      REPEAT('ab', 2) || REPLACE('aXa', 'X') || REPLACE('b', '', 'c') => ababaab
      CHR(ASCII('😀')) => 😀
      CONCAT('a', NULL, 1) => a1
      COLLATION_KEY('hello', 'en_US') => 005b0058005f005f00620000000100010001000100010000
      COLLATION_KEY('é', 'fr') < COLLATION_KEY('f', 'fr') => true
      REGEXP_SUBSTR('hello', 'l+', -2) => l
      REGEXP_SUBSTR('hello', '^l', 3) => NULL
      REGEXP_REPLACE('a-b', '(.)-(.)', '$2$1') => ba
      REGEXP_SPLIT(',a,,', ',') => ["", "a", "", ""]
      REGEXP_LIKE('Hello', 'h.*', 'i') AND NOT REGEXP_LIKE('hello', 'ell') => true
      'a.1' SIMILAR TO '_.[[:DIGIT:]]{1,2}' AND 'ab1' NOT SIMILAR TO 'a.1' => true
      '5%' SIMILAR TO '%!%' ESCAPE '!' => true
      TRUNC(-12.345, 1) => -12.4
      TRUNCATE(-12.345, 1) => -12.3
      CEIL(2.567E0, 1) => 2.6
      ROUND(5, -9999999999) => 0
      LOG(1000) + LOG(8, 2) + CBRT(27) => 9.0
      EXP(1) => 2.718281828459045
      SQRT(-1) => NaN
      GREATEST(1, 2.5E0, -3) => 2.5
      LEAST('b', 'a', NULL) => NULL
      NVL(NULL, 1) + IFNULL(2, 3) + INVERT(4) => 7
      RAND(1) => 0.7308781907032909
      TO_CHAR(1234567.12345) || TO_CHAR(2.5, ' #') => 1,234,567.123 2
      TO_NUMBER('$12.50', '$#.##') + TO_NUMBER(' 1E3') => 1012.5
      TO_NUMBER('abc', '#') => NULL
      TO_CHAR(DATE '1500-02-15', 'EEE MMM yyyy z') => Thu Feb 1500 GMT
      TO_DATE('2024-02-03 10:11', 'yyyy-MM-dd') => 2024-02-03 00:00:00.000
      TO_DATE('2024-03-04 05:06:07', NULL, 'PST') => 2024-03-04 13:06:07.000
      TO_DATE('2024-03-10 02:30', 'yyyy-MM-dd HH:mm', 'America/New_York') => 2024-03-10 07:30:00.000
      TO_DATE('05:06', 'HH:mm', 'GMT-5:30') => 1970-01-01 10:36:00.000
      TO_DATE('2024-W10-1') = TO_DATE('2024-064') AND TO_DATE('2024') = '2024-01' => true
      ROUND(DATE '2024-02-15 12:00:00', 'MONTH') => 2024-02-01 00:00:00.000
      ROUND(DATE '2024-02-15 12:00:00', 'WEEK') => 2024-02-19 00:00:00.000
      TRUNC(DATE '2024-07-02 12:30:30', 'hour', 5) => 2024-07-02 11:00:00.000
      TRUNC(DATE '2024-08-02', 'MONTH', 3) => 2024-07-01 00:00:00.000
      TRUNC(DATE '1969-12-31 10:00:00', 'DAY') => 1969-12-31 00:00:00.000
      DATE_TRUNC('microsecond', TIMESTAMP '2024-01-01 00:00:00.123456789') => 2024-01-01 00:00:00.123456
      CONVERT_TZ(DATE '2024-03-10 05:00:00', 'America/New_York', 'UTC') => 2024-03-10 09:00:00.000
      TIMEZONE_OFFSET('Asia/Kolkata', NOW()) => 330
      EXTRACT(EPOCH FROM DATE '1969-12-31 23:59:59.5') => -1
      EXTRACT(NANOSECOND FROM TIMESTAMP '2024-01-01 00:01:02.000000003') => 2000000003
      DATE '2024-02-15 12:00:00' || ' ' || TIMESTAMP '2024-07-02 12:30:30.5' => 2024-02-15 2024-07-02 12:30:30.5
      CAST(CAST(1.5 AS TIMESTAMP) AS DECIMAL) => 1.5
      CAST(CAST(1.1 AS FLOAT) AS VARCHAR) => 1.1
      MD5(-125) => af295c3d6ec963496489db4abe6b5011
      MD5(CAST('ab' AS CHAR(5))) => 10b156a4e4c9529cbde8c9a58044da30
      MD5(CAST(1.1 AS FLOAT)) => bcc259b24399d50f2b6abd69e392b5be
      CAST(-12.345 AS VARBINARY) || CAST(-2.567E0 AS VARBINARY) => 3e594333663ffb76c8b4395810
      CAST(TIMESTAMP '2024-07-02 12:30:30.5' AS VARBINARY) => 80000190736cd46400000000
      GET_BYTE(X'00ff', -1) * 10 + GET_BIT(B'00000010', 9) => -9
      SET_BIT(X'616263', 1, 1) || SET_BYTE(X'6162', 3, 300) => 636263612c
      SUBBINARY(X'010203', -2, 1) => 02
      ENCODE(-125, 'BASE62') || ENCODE_BINARY(X'615c00', 'hbase') => -21a\\x5C\\x00
      DECODE_BINARY('a\\x5C\\x00', 'HBASE') || DECODE('AP8=', 'BASE64') => 615c0000ff
      ARRAY[1, NULL, 2.5] => [1.0, null, 2.5]
      ARRAY[5, 6][0] => NULL
      ARRAY[1, 2] < ARRAY[1.5] AND ARRAY[NULL] < ARRAY[0] AND ARRAY[] < ARRAY[0] => true
      0 || ARRAY[1] || ARRAY[2] || 3 => [0, 1, 2, 3]
      ARRAY_APPEND(ARRAY['a'], NULL) => ["a"]
      ARRAY_CAT(NULL, ARRAY_PREPEND(NULL, ARRAY['a'])) => [null, "a"]
      ARRAY_REMOVE(ARRAY[1, 2, NULL, 2], 2) => [1, null]
      ARRAY_FILL('x', 0) => []
      STRING_TO_ARRAY('a..b..', '.') => ["a", "", "b"]
      STRING_TO_ARRAY('a😀', NULL) => ["a", "😀"]
      3 = ANY(CAST('[1, null]' AS INT[])) => NULL
      '2024-01-01' = ANY(ARRAY_FILL(DATE '2024-01-01', 1)) => true
      NULL > ALL(ARRAY[]) => true
      CAST('[''a"'', "b"]' AS VARCHAR ARRAY[2]) => ["a\\"", "b"]
      UUID '123E4567E89B12D3A456426614174000' => 123e4567-e89b-12d3-a456-426614174000
      UUID 'ffffffff-0000-0000-0000-000000000000' > '0fffffff-0000-0000-0000-000000000000' => true
      RANDOM_UUID() = RANDOM_UUID() => false
      JSON_VALUE('{"a": [1, 12345678901234567890.10]}', '$.a[1]') => 12345678901234567890.10
      JSON_VALUE('{"a": [1]}', '$.a') => NULL
      JSON_QUERY('{"a":{"b":[1,"x"]}}', 'lax $.a') => {"b": [1, "x"]}
      JSON_QUERY('[{"n":1},{"n":5}]', '$[?(@.n > 2)].n') => [5]
      JSON_EXISTS('{"a": null}', '$.a') AND NOT JSON_EXISTS('[1]', '$[1]') => true
      JSON_MODIFY(JSON '{"a": 1}', '$.b', '"x"') => {"a": 1, "b": "x"}
      JSON_MODIFY('{"a": 1}', '$.b.c', '2') => {"a": 1}
      {fn LOCATE('l', 'hello')} + {fn LOG(1)} => 3.0
      """)
  void gives(String expression, String value) {
    assertThat(Results.of("SELECT " + expression)).isEqualTo(value);
  }

  @ParameterizedTest
  @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
      UPPER(1) => TYPE_MISMATCH
      EQUAL_ANY(1, ARRAY['a']) => UNKNOWN_FUNCTION
      UPPER() => UNKNOWN_FUNCTION
      UPPER('a', '') => BAD_ARGUMENT
      LPAD('a', -1) => BAD_ARGUMENT
      LPAD('a', 9223372036854775807) => LIMIT_EXCEEDED
      REPEAT('ab', 100000000) => LIMIT_EXCEEDED
      REPLACE(REPEAT('a', 10000), 'a', REPEAT('b', 10000)) => LIMIT_EXCEEDED
      ARRAY_FILL(1, 2000000000) => LIMIT_EXCEEDED
      CHR(55296) => BAD_ARGUMENT
      REGEXP_LIKE('a', '(') => BAD_REGULAR_EXPRESSION
      REGEXP_REPLACE('a', 'a', '$1') => BAD_ARGUMENT
      REGEXP_LIKE(REPEAT('a', 40) || '!', '(.*a){20}') => LIMIT_EXCEEDED
      REGEXP_LIKE(REPEAT('ab', 1000000), '(a|b)*') => LIMIT_EXCEEDED
      ROUND(9223372036854775807, -1) => OUT_OF_RANGE
      TRUNC(NOW(), 'eon') => BAD_ARGUMENT
      TRUNC(NOW(), 'DAY', 0) => BAD_ARGUMENT
      CONVERT_TZ(NOW(), 'UTC', 'Mars') => BAD_ARGUMENT
      TO_NUMBER('12abc') => BAD_CAST
      DECODE('abc', 'HEX') => BAD_CAST
      B'011' => SYNTAX
      ARRAY[1, 'a'] => TYPE_MISMATCH
      ARRAY[ARRAY[1]] => TYPE_MISMATCH
      CAST('[1' AS INTEGER ARRAY) => BAD_ARRAY
      CAST('[[1]]' AS INTEGER ARRAY) => BAD_ARRAY
      CAST('1-2-3-4-5' AS UUID) => BAD_CAST
      CAST('{} {}' AS JSON) => BAD_JSON
      CAST(REPEAT('[', 100000) AS JSON) => LIMIT_EXCEEDED
      JSON_VALUE('{a', '$') => BAD_JSON
      JSON_VALUE('1', '$[') => BAD_ARGUMENT
      """)
  void fails(String expression, SqlError error) {
    assertThatThrownBy(() -> Results.of("SELECT " + expression))
        .isInstanceOfSatisfying(BennuException.class, e -> assertThat(e.error()).isEqualTo(error));
  }

  @Test
  void phoenixModeGivesNullForEmptyText() {
    String sql = "SELECT TRIM(' '), REGEXP_REPLACE('a1', '[0-9]', ''), REGEXP_SPLIT(',a', ',')";
    assertThat(Results.of(new TestCatalog(true).query(sql))).isEqualTo("NULL, a, [null, \"a\"]");
  }

  @Test
  void aPatternMayChangeFromRowToRow() {
    assertThat(Results.of(
            "SELECT REGEXP_SUBSTR('ab', p), 'ab' LIKE p || '%' FROM (VALUES 'a', 'b', 'b') t(p)"))
        .isEqualTo("a, true; b, false; b, false");
  }
}
