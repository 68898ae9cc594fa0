package io.bennu.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class RefusalTest {
  private final TestCatalog catalog = new TestCatalog(false)
      .with("CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR, a.n INTEGER, b.n INTEGER)", 10)
      .with("CREATE TABLE u (k INTEGER PRIMARY KEY, n INTEGER NOT NULL)", 10);

  @ParameterizedTest
  @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
      SELECT * FROM missing => UNKNOWN_TABLE => Table MISSING does not exist
      DELETE FROM s.t => UNKNOWN_TABLE => Table S.T does not exist
      SELECT k FROM t WHERE w = 1 => UNKNOWN_COLUMN => Column W at line 1, column 23 does not exist in T
      SELECT x.k FROM t => UNKNOWN_COLUMN => Column X.K at line 1, column 8
      SELECT d.w FROM (SELECT k FROM t) d => UNKNOWN_COLUMN => Column D.W at
      SELECT c.* FROM t => UNKNOWN_COLUMN => C.*
      UPDATE t SET w = 1 => UNKNOWN_COLUMN => Table T has no column W
      UPSERT INTO t VALUES (1, "text") => UNKNOWN_COLUMN => single quotes
      SELECT n FROM t => AMBIGUOUS_COLUMN => families [A, B]
      SELECT 1 FROM u WHERE EXISTS (SELECT 1 FROM t WHERE n = 1) => AMBIGUOUS_COLUMN => families [A, B]
      SELECT k FROM t, u => AMBIGUOUS_COLUMN => Column K at line 1, column 8
      SELECT a.n FROM t x, t y => AMBIGUOUS_COLUMN => several tables
      SELECT nope(k) FROM t => UNKNOWN_FUNCTION => Function NOPE at line 1, column 8
      SELECT {fn nope(k)} FROM t => UNKNOWN_FUNCTION => NOPE
      SELECT TO_DATE() => UNKNOWN_FUNCTION => does not take 0 arguments
      SELECT v + 1 FROM t => TYPE_MISMATCH => Operator + cannot take (VARCHAR, INTEGER)
      SELECT v || k + 1 FROM t => TYPE_MISMATCH => Operator + cannot take (VARCHAR, INTEGER)
      SELECT k & 1 FROM t => SYNTAX => did not expect &
      SELECT k WHERE TRUE => UNKNOWN_COLUMN => Column K
      SELECT 1 FROM "nothing" WHERE TRUE => UNKNOWN_TABLE => nothing
      CREATE TABLE w (k TIMESTAMP(10) PRIMARY KEY) => UNSUPPORTED => TIMESTAMP(10)
      CREATE TABLE w (k TIME(6) PRIMARY KEY) => UNSUPPORTED => 3 digits
      SELECT UPPER(k) FROM t => TYPE_MISMATCH => Function UPPER cannot take (INTEGER)
      SELECT SUM(v) FROM t => TYPE_MISMATCH => Function SUM
      SELECT 1 FROM t WHERE k => TYPE_MISMATCH => needs a BOOLEAN
      SELECT 1 FROM t WHERE k = v => TYPE_MISMATCH => (INTEGER, VARCHAR)
      SELECT 1 FROM t WHERE (k, v) = (1, 'a', 2) => TYPE_MISMATCH => row of 3 values
      SELECT k FROM t UNION SELECT v FROM t => TYPE_MISMATCH => UNION
      SELECT 1 FROM t WHERE k = 'x' => BAD_CAST => 'x' is not a valid
      SELECT k FROM t LIMIT 1.5 => BAD_ARGUMENT => whole number
      SELECT a.n, COUNT(*) FROM t => INVALID_SQL => Column T.A.N at line 1, column 8 has several values
      SELECT k FROM t WHERE COUNT(*) > 1 => INVALID_SQL => WHERE
      SELECT k FROM t ORDER BY 2 => INVALID_SQL => column 26
      SELECT DISTINCT v FROM t ORDER BY k + 1 => INVALID_SQL => only what is selected
      SELECT (SELECT k, v FROM t) => INVALID_SQL => must select 1
      SELECT k FROM t OFFSET (v) = ('a') => INVALID_SQL => (K) = (values)
      SELECT k FROM t ORDER BY v OFFSET (k) = (1) => INVALID_SQL => ORDER BY
      SELECT COUNT(*) FROM t OFFSET (k) = (1) => INVALID_SQL => Column T.K
      UPDATE t SET v = 'a', v = 'b' => INVALID_SQL => two values
      UPSERT INTO u VALUES (1, 2, 3) => INVALID_SQL => 3 values, for 2 columns
      UPSERT INTO u VALUES (1, 2), (3) => INVALID_SQL => 1 values, for 2 columns
      UPSERT INTO t VALUES (COUNT(*)) => INVALID_SQL => aggregate
      UPSERT INTO t (v) VALUES ('a') => NULL_NOT_ALLOWED => Primary key column T.K
      UPSERT INTO u VALUES (1) => NULL_NOT_ALLOWED => U.N
      SELECT k FROM t WHERE RANK() OVER () = 1 => INVALID_SQL => column 23 cannot stand in WHERE
      SELECT LAG() OVER () FROM t => INVALID_SQL => Function LAG at line 1, column 8 takes 1 to 3 arguments
      SELECT RANK(3) WITHIN GROUP (ORDER BY k) FROM t => INVALID_SQL => needs OVER
      SELECT ABS(k) OVER () FROM t => INVALID_SQL => is not an aggregate
      SELECT 1 FROM t ORDER BY COUNT(*) => INVALID_SQL => Add GROUP BY
      SELECT * => INVALID_SQL => Add FROM
      SELECT 1 FROM t JOIN u => INVALID_SQL => has no condition
      SELECT 1 FROM t CROSS JOIN u ON TRUE => INVALID_SQL => takes no other condition
      SELECT 1 FROM t JOIN u USING (v) => UNKNOWN_COLUMN => on the right side
      SELECT 1 FROM t WHERE k = :1 OR k = ? => SYNTAX => not both
      SELECT :0 => SYNTAX => numbered from :1
      """)
  void refusesInItsOwnWords(String sql, SqlError error, String words) {
    BennuException e = catchThrowableOfType(BennuException.class, () -> catalog.plan(sql));
    assertThat(e).hasMessageContaining(words).hasMessageNotContaining("$");
    assertThat(e.error()).isEqualTo(error);
  }

  static Stream<String> tooLarge() {
    String doubling = "WITH w0 AS (SELECT * FROM u)";
    for (int i = 1; i < 40; i++) {
      doubling += ", w%d AS (SELECT a.k FROM w%d a, w%d b)".formatted(i, i - 1, i - 1);
    }
    return Stream.of(
        "SELECT " + "(".repeat(5_000) + "1" + ")".repeat(5_000),
        "SELECT 1" + " + 1".repeat(500),
        "SELECT 1" + " + 1".repeat(100_000),
        "SELECT " + "CASE WHEN TRUE THEN ".repeat(20_000) + "1" + " END".repeat(20_000),
        "SELECT " + "NULLIF(1 + ".repeat(60) + "k" + ", 1)".repeat(60) + " FROM t",
        "SELECT " + "ARRAY[".repeat(5_000) + "1" + "]".repeat(5_000),
        "SELECT 1" + " EXCEPT SELECT 1".repeat(5_000),
        "SELECT 1 FROM t GROUP BY CUBE (k" + ", k".repeat(60) + ")",
        "SELECT " + "9".repeat(100_000),
        doubling + " SELECT * FROM w39");
  }

  @ParameterizedTest(name = "statement {index}")
  @MethodSource("tooLarge")
  void refusesWhatIsPastALimit(String sql) {
    BennuException e = catchThrowableOfType(BennuException.class, () -> catalog.plan(sql));
    assertThat(e.error()).isEqualTo(SqlError.LIMIT_EXCEEDED);
  }
}
