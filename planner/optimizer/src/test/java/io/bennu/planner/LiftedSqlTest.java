package io.bennu.planner;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.error.BennuException;
import io.bennu.api.type.Values;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LiftedSqlTest {
  @ParameterizedTest
  @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
      SELECT 1 FROM t WHERE a = -5 AND b <> 'it''s' LIMIT 3 => SELECT 1 FROM t WHERE a = ? AND b <> ? LIMIT 3 => [-5, 'it''s']
      select a from t where a between 1.5 and 2e0 or b in (3,'x'); => select a from t where a between ? and ? or b in (?,?); => [1.5, 2.0, 3, 'x']
      SELECT a FROM t WHERE (a, b) > (1, 'x') ORDER BY 1 => SELECT a FROM t WHERE (a, b) > (?, ?) ORDER BY 1 => [1, 'x']
      SELECT a FROM t WHERE (a, b) IN ((1, 2), (3, 4)) => SELECT a FROM t WHERE (a, b) IN ((?, ?), (?, ?)) => [1, 2, 3, 4]
      DELETE FROM t WHERE d < DATE '2024-01-02' AND s LIKE 'a%' => DELETE FROM t WHERE d < ? AND s LIKE ? => ['2024-01-02 00:00:00.000', 'a%']
      SELECT a FROM t WHERE d > TO_DATE('1', 'd') AND a = 2 => SELECT a FROM t WHERE d > TO_DATE(?, 'd') AND a = ? => ['1', 2]
      UPSERT INTO t (a) VALUES (1, NULL, 1 + 1), (TO_DATE('x'), 'y') => UPSERT INTO t (a) VALUES (?, NULL, 1 + 1), (TO_DATE(?), ?) => [1, 'x', 'y']
      UPDATE t SET a = 1, b = b + 2 WHERE c = /* ? = 4 */ 3 => UPDATE t SET a = ?, b = b + 2 WHERE c = /* ? = 4 */ ? => [1, 3]
      SELECT a = 1 FROM t WHERE t.limit = '?' GROUP BY a = 1 => SELECT a = 1 FROM t WHERE t.limit = ? GROUP BY a = 1 => ['?']
      SELECT /*+ INDEX(t i) */ a FROM t WHERE a = 1 FOR UPDATE => SELECT /*+ INDEX(t i) */ a FROM t WHERE a = ? FOR UPDATE => [1]
      SELECT a FROM t WHERE a = 1 EXCEPT SELECT a = 2 FROM t WHERE b = 3 => SELECT a FROM t WHERE a = ? EXCEPT SELECT a = 2 FROM t WHERE b = ? => [1, 3]
      UPSERT INTO t VALUES (1, ARRAY[2, 3, 4], a[5], 6) => UPSERT INTO t VALUES (?, ARRAY[2, 3, 4], a[5], ?) => [1, 6]
      UPSERT INTO t VALUES (1) ON DUPLICATE KEY UPDATE a = f(2, 3), b = 4 => UPSERT INTO t VALUES (?) ON DUPLICATE KEY UPDATE a = f(2, 3), b = ? => [1, 4]
      UPSERT INTO t VALUES (1, NEXT 2 VALUES FOR s) RETURNING (3, 4) => UPSERT INTO t VALUES (?, NEXT 2 VALUES FOR s) RETURNING (3, 4) => [1]
      DELETE FROM t WHERE a = 1 RETURNING a = 2 => DELETE FROM t WHERE a = ? RETURNING a = 2 => [1]
      """)
  void lifts(String sql, String text, String values) {
    LiftedSql lifted = LiftedSql.of(sql, false);
    assertThat(lifted.text()).isEqualTo(text);
    assertThat(lifted.values().stream().map(Values::toSql).toList()).hasToString(values);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT a FROM t WHERE a = 1 AND b = ?",
        "SELECT a FROM t WHERE a = 1 + 1 OR a = (1) * 2 OR f(a, 1) OR a - 1 > b",
        "SELECT a FROM t WHERE a IN (SELECT b FROM u WHERE c = 1)",
        "SELECT a FROM t WHERE '10' > 9",
        "SELECT a FROM t WHERE a = 'unclosed",
        "SELECT a FROM t WHERE a = DATE 'never'",
        "SELECT a FROM t WHERE a = 1))",
        "SELECT * FROM (VALUES (1))",
        "SELECT a FROM t WHERE a = 1 AND b = :1",
        "SELECT a FROM t WHERE a = ANY(ARRAY[1, 2, 3])",
        "SELECT SUM(a) FILTER (WHERE a = 1) OVER (ROWS BETWEEN 1 PRECEDING AND 2 FOLLOWING) FROM t",
        "UPDATE STATISTICS t SET width = 5",
        "MERGE INTO t USING u ON a = 1 WHEN MATCHED THEN UPDATE SET b = 2",
        "EXPLAIN SELECT a FROM t WHERE a = 1",
        "CREATE TABLE t (a INT PRIMARY KEY DEFAULT 1) SALT_BUCKETS = 4",
        ""
      })
  void leavesAlone(String sql) {
    assertThat(LiftedSql.of(sql, false)).isNull();
  }

  @Test
  void followsPhoenixMode() {
    LiftedSql lifted = LiftedSql.of("UPSERT INTO t VALUES ('', 'a\\'b')", true);
    assertThat(lifted).isEqualTo(new LiftedSql("UPSERT INTO t VALUES ('', ?)", List.of("a'b")));
  }

  @Test
  void changesNoAnswerAndNoError() {
    long seed = 20;
    System.out.println("Lifting from seed " + seed);
    Random random = new Random(seed);
    String rows =
        "SELECT COUNT(*) FROM (VALUES (1, 1.5, CAST(0.1 AS FLOAT), '1', CAST('a' AS CHAR(3)),"
            + " DATE '2024-01-01', X'61', TRUE)) t(i, n, f, s, c, d, b, t) WHERE ";
    List<String> lefts = List.of(
        "i", "n", "f", "s", "c", "d", "b", "t", "1", "'1'", "('1.0')", "NULL", "i + 1", "s || ''");
    List<String> literals = List.of(
        "1",
        "-1",
        "1.0",
        "1.50",
        "0.1",
        "1E-1",
        "99999999999999999999",
        "'1'",
        "'1.5'",
        "'a'",
        "'a '",
        "''",
        "'2024-01-01'",
        "DATE '2024-01-01'",
        "TIMESTAMP '2024-01-01 00:00:00.0000001'",
        "TO_DATE('2024-01-01')");
    Supplier<String> literal = () -> literals.get(random.nextInt(literals.size()));
    TestCatalog catalog = new TestCatalog(false);
    int compared = 0;
    for (int i = 0; i < 600; i++) {
      // An IN over a constant may stop at a match, before a value that cannot be converted.
      String left = lefts.get(random.nextInt(lefts.size()));
      String sql = rows
          + left
          + switch (random.nextInt(left.matches("[a-z].*") ? 4 : 3)) {
            case 0 -> " = " + literal.get();
            case 1 -> " < " + literal.get();
            case 2 -> " >= " + literal.get();
            default -> " IN (" + literal.get() + ", " + literal.get() + ")";
          };
      LiftedSql lifted = LiftedSql.of(sql, false);
      if (lifted != null) {
        assertThat(outcome(
                () -> Results.of(catalog.query(lifted.text()), lifted.values().toArray())))
            .as(sql)
            .isEqualTo(outcome(() -> Results.of(catalog.query(sql))));
        compared++;
      }
    }
    assertThat(compared).isGreaterThan(400);
  }

  private static String outcome(Supplier<String> query) {
    try {
      return query.get();
    } catch (BennuException e) {
      return "error";
    }
  }
}
