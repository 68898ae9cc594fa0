package io.bennu.conformance.limits;

import static io.bennu.conformance.limits.Texts.joined;
import static io.bennu.conformance.limits.Texts.nested;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.conformance.Sql;
import io.bennu.conformance.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Short statements that would never end, or be refused, if their work doubled with their size. */
@Timeout(120)
class GrowthTest {
  @AutoClose
  private final TestDatabase database = TestDatabase.create(TestDatabase.Kind.MEM);

  private Connection connection;

  @BeforeEach
  void connect() throws SQLException {
    connection = database.connect();
    Trial.prepare(connection);
    Sql.run(connection, "UPSERT INTO t VALUES (3, NULL), (4, 1), (70, 70)");
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  private List<String> rows(String query) throws SQLException {
    return Sql.rows(connection, query);
  }

  @Test
  void nullIfNestsDeeply() throws SQLException {
    String blanked = "NULLIF(".repeat(60) + "a" + joined(60, "", ", @ + 1)");
    assertThat(rows("SELECT " + blanked + " FROM t ORDER BY k"))
        .containsExactly("1", "NULL", "NULL", "1", "70");
  }

  @Test
  void correlatedExistsNestsDeeply() throws SQLException {
    String inner =
        nested(40, "EXISTS (SELECT 1 FROM t t@ WHERE t@.k = t#.a AND ", "t40.k < 9", ")");
    assertThat(rows("SELECT k FROM t t0 WHERE " + inner + " ORDER BY k"))
        .containsExactly("1", "2", "4");
  }

  @Test
  void notInNestsDeeply() throws SQLException {
    String even = nested(40, "SELECT k FROM t WHERE k NOT IN (", "SELECT 2", ")");
    assertThat(rows(even)).containsExactly("2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT k, a IN (%s) FROM t",
        "SELECT k, k NOT IN (%s) FROM t",
        "SELECT k, a > ALL (%s) FROM t",
        "SELECT k, a <> ANY (%s) FROM t",
      })
  void aLargeSubqueryGivesTheVerdictsOfASmallOne(String query) throws SQLException {
    for (String filter : List.of("TRUE", "FALSE", "k < 3", "k = 3", "u.k < t.k")) {
      String small = "SELECT a FROM t u WHERE " + filter;
      assertThat(rows(query.formatted(joined(10, " UNION ALL ", small))))
          .as(filter)
          .containsExactlyInAnyOrderElementsOf(rows(query.formatted(small)));
    }
  }

  @Test
  void searchesForLongTextEnd() throws SQLException {
    assertThat(rows("""
            SELECT INSTR(t, p), POSITION(p IN t FROM 2), t LIKE '%' || p || '%',
              LENGTH(LTRIM(t, REPEAT('c', 1000000) || 'a'))
            FROM (SELECT REPEAT('a', 4000000) || 'baa' t, REPEAT('a', 2000000) || 'baa' p)""")).containsExactly("2000001 | 2000001 | true | 3");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "REGEXP_LIKE('b', REPEAT('(|)', 60))",
        "REGEXP_LIKE('b', '(?x)' || REPEAT('^ ? # [\n', 60))",
        "REGEXP_LIKE('b', '(((){10000}){10000}){10000}')",
        "REGEXP_LIKE(REPEAT('一', 1000000), '[' || REPEAT('丁', 1000) || '一]*')",
        "REPEAT('a', 200000) LIKE '%' || REPEAT('a_', 50000) || 'b%'",
        "JSON_EXISTS(REPEAT('[', 200) || REPEAT(']', 200), '$..*..*..*..*..*..x')",
        "JSON_MODIFY('[' || REPEAT('1,', 100000) || '1]', '$[*]', '\"' || REPEAT('a', 100000) || '\"')",
        "ARRAY_FILL(1, 2000000000)",
        "RPAD('a', 2000000000)",
      })
  void endlessWorkIsRefused(String value) {
    Sql.fails("54000", () -> rows("SELECT " + value));
  }

  @Test
  void aTimeoutStopsPatternsWithinOneBatch() throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(1);
      String searches = joined(50, " || ", "REGEXP_SUBSTR(REPEAT('a', 9000) || n, 'a*+b#')");
      String slow = "SELECT " + searches + " FROM UNNEST(ARRAY[" + Texts.list(100, "#") + "]) u(n)";
      assertThat((Throwable) Sql.fails("57014", () -> statement.executeQuery(slow)))
          .isInstanceOf(SQLTimeoutException.class);
    }
  }
}
