package io.bennu.conformance;

import static io.bennu.conformance.Sql.bind;
import static io.bennu.conformance.Sql.fails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.PreparedStatement;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLSyntaxErrorException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each mistake fails at its statement, with a SQLState that names the cause, and changes nothing.
 */
class BadInputTest extends OnEveryUrl {
  private record Mistake(String sqlState, String named, String sql) {}

  private static final String GOOD_ROW_THEN = "UPSERT INTO t (k, n, s) VALUES ('good', 1, 'a'), ";

  private static final List<Mistake> MISTAKES = List.of(
      new Mistake("42601", "line 2, column 9", "SELECT k FROM t WHERE n = 12345 AND\n  s = 1 2"),
      new Mistake("42601", "line 1", "SELECT 'unclosed FROM t"),
      new Mistake("42S02", "NOWHERE", "DELETE FROM nowhere"),
      new Mistake("42S22", "NOPE", "SELECT nope FROM t"),
      new Mistake("42S22", "NOPE", "UPSERT INTO t (k, nope) VALUES ('x', 1)"),
      new Mistake("42883", "NOPE", "SELECT nope(k) FROM t"),
      new Mistake("42S01", "T", "CREATE TABLE t (k INTEGER PRIMARY KEY)"),
      new Mistake("23502", "T.K", GOOD_ROW_THEN + "(NULL, 1, 'a')"),
      new Mistake("23502", "T.K", "UPSERT INTO t (n) VALUES (1)"),
      new Mistake("23505", "'old'", "INSERT INTO t (k) VALUES ('good'), ('old')"),
      new Mistake("22003", "T.N", GOOD_ROW_THEN + "('x', 32768, 'a')"),
      new Mistake("22003", "T.N", "UPDATE t SET n = n * 10000"),
      new Mistake("22003", "", "SELECT n * 9223372036854775807 FROM t"),
      new Mistake("22001", "T.S", GOOD_ROW_THEN + "('x', 1, 'four')"),
      new Mistake("22001", "T.S", "UPSERT INTO t (k, s) SELECT k, k || k FROM t"),
      new Mistake("22018", "T.N", GOOD_ROW_THEN + "('x', 'one', 'a')"),
      new Mistake("54000", "64 KB", GOOD_ROW_THEN + "('" + "k".repeat(65_536) + "', 1, 'a')"),
      new Mistake("54000", "", "SELECT " + "(".repeat(50_000) + "1" + ")".repeat(50_000)));

  @BeforeEach
  void createTable() throws SQLException {
    run(
        "CREATE TABLE t (k VARCHAR PRIMARY KEY, n SMALLINT, s VARCHAR(3))",
        "UPSERT INTO t VALUES ('old', 7, 'o')");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void mistakeChangesNothing(boolean autoCommit) throws SQLException {
    connection.setAutoCommit(autoCommit);
    for (Mistake mistake : MISTAKES) {
      SQLException failure =
          fails(mistake.sqlState, () -> connection.createStatement().execute(mistake.sql));
      assertThat(failure.getMessage()).contains(mistake.named);
    }
    connection.setAutoCommit(true);
    assertThat(query("SELECT * FROM t")).containsExactly("old | 7 | o");
  }

  @Test
  void exceptionClassFollowsTheSqlState() {
    assertThatThrownBy(() -> query("SELECT * FROM nowhere"))
        .isInstanceOf(SQLSyntaxErrorException.class);
    assertThatThrownBy(() -> query("SELECT n / 0 FROM t")).isInstanceOf(SQLDataException.class);
    assertThatThrownBy(() -> run("INSERT INTO t (k) VALUES ('old')"))
        .isInstanceOf(SQLIntegrityConstraintViolationException.class);
  }

  @Test
  void keyOfOnlyNullsFailsAtItsStatement() throws SQLException {
    run("CREATE TABLE pair (x VARCHAR, y VARCHAR CONSTRAINT pk PRIMARY KEY (x, y))");
    PreparedStatement upsert = transaction().prepareStatement("UPSERT INTO pair VALUES (?, ?)");
    fails("23502", bind(upsert, null, null)::executeUpdate);
    assertThat(bind(upsert, "", null).executeUpdate()).isEqualTo(1);
    assertThat(bind(upsert, "k".repeat(65_000), null).executeUpdate()).isEqualTo(1);
  }
}
