package io.bennu.conformance;

import static io.bennu.conformance.Sql.bind;
import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Moving through results, and the limits that a statement puts on them. */
class ResultSetTest extends OnEveryUrl {
  private static final int ROWS = 5000;
  private static final String ALL = "SELECT k, s FROM t ORDER BY k";

  private Statement scrolling;

  @BeforeEach
  void createTable() throws SQLException {
    run("CREATE TABLE t (k INTEGER PRIMARY KEY, s VARCHAR)");
    PreparedStatement upsert = connection.prepareStatement("UPSERT INTO t VALUES (?, ?)");
    for (int k = 1; k <= ROWS; k++) {
      bind(upsert, k, "s" + k).addBatch();
    }
    upsert.executeBatch();
    scrolling =
        connection.createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY);
  }

  /** The rows take 10 MB, so most are read back from the file. */
  @Test
  void randomMovesLandWhereTheyShouldAndSeeNoLaterWrite() throws SQLException {
    long seed = Long.getLong("seed", 3);
    Random random = new Random(seed);
    ResultSet result = scrolling.executeQuery("SELECT k, RPAD(s, 2000, 'x') FROM t ORDER BY k");
    run("DELETE FROM t");
    int at = 0;
    for (int step = 0; step < 60; step++) {
      int far = random.nextInt(-ROWS - 500, ROWS + 500);
      int move = random.nextInt(6);
      boolean found = switch (move) {
        case 0 -> result.next();
        case 1 -> result.previous();
        case 2 -> result.relative(far / 4);
        case 3 -> result.absolute(far);
        case 4 -> result.first();
        default -> result.last();
      };
      int[] wanted = {at + 1, at - 1, at + far / 4, far < 0 ? ROWS + 1 + far : far, 1, ROWS};
      at = Math.max(0, Math.min(ROWS + 1, wanted[move]));
      boolean onRow = at >= 1 && at <= ROWS;
      assertThat(List.of(
              found,
              result.getRow(),
              result.isBeforeFirst(),
              result.isFirst(),
              result.isLast(),
              result.isAfterLast()))
          .as("seed %d, step %d", seed, step)
          .containsExactly(onRow, onRow ? at : 0, at == 0, at == 1, at == ROWS, at > ROWS);
      if (onRow) {
        assertThat(result.getInt(1)).isEqualTo(at);
        assertThat(result.getString(2)).startsWith("s" + at + "x").hasSize(2000);
      } else {
        fails("24000", () -> result.getInt(1));
      }
    }
  }

  @Test
  void emptyResultIsNowhere() throws SQLException {
    ResultSet result = scrolling.executeQuery("SELECT k FROM t WHERE k < 0");

    assertThat(result.getType()).isEqualTo(ResultSet.TYPE_SCROLL_INSENSITIVE);
    assertThat(List.of(
            result.isBeforeFirst(),
            result.last(),
            result.next(),
            result.isAfterLast(),
            result.isLast(),
            result.previous()))
        .containsOnly(false);
  }

  @Test
  void scrollingKeepsToMaxRows() throws SQLException {
    scrolling.setMaxRows(3000);
    ResultSet result = scrolling.executeQuery(ALL);

    assertThat(result.last()).isTrue();
    assertThat(result.getString(2)).isEqualTo("s3000");
    result.beforeFirst();
    assertThat(rows(result)).hasSize(3000);
  }

  @Test
  void sortedQueryFollowsItsMaxRowsAndItsTable() throws SQLException {
    PreparedStatement sorted =
        connection.prepareStatement("SELECT * FROM t WHERE k < 30 ORDER BY s DESC OFFSET 1");
    sorted.setMaxRows(2);
    assertThat(rows(sorted.executeQuery())).containsExactly("8 | s8", "7 | s7");
    run("ALTER TABLE t ADD n INTEGER");
    assertThat(rows(sorted.executeQuery())).containsExactly("8 | s8 | NULL", "7 | s7 | NULL");
    sorted.setMaxRows(3);
    assertThat(rows(sorted.executeQuery())).hasSize(3);
    sorted.setMaxRows(0);
    assertThat(rows(sorted.executeQuery())).hasSize(28);
  }

  @Test
  void maxRowsGivesTheFirstRowsOfAnyOrder() throws SQLException {
    Statement limited = connection.createStatement();
    limited.setMaxRows(5);
    for (String sql : List.of(
        "SELECT k FROM t ORDER BY MOD(k, 7), s DESC",
        "SELECT DISTINCT MOD(k, 50) AS m FROM t ORDER BY m DESC",
        "SELECT MOD(k, 9), SUM(k) FROM t GROUP BY 1 ORDER BY 2",
        "SELECT s FROM t UNION ALL SELECT 's' || -k FROM t ORDER BY 1 LIMIT 9 OFFSET 3",
        "SELECT s, COUNT(*) OVER () FROM t WHERE k > (SELECT MIN(k) FROM t) ORDER BY s",
        "SELECT a.k FROM t a JOIN t b ON b.k = 2 * a.k ORDER BY b.s DESC")) {
      assertThat(rows(limited.executeQuery(sql))).as(sql).isEqualTo(query(sql).subList(0, 5));
    }
  }

  @Test
  void forwardResultKnowsItsLastRowButDoesNotScroll() throws SQLException {
    Statement statement = connection.createStatement();
    statement.setFetchSize(7);
    ResultSet result = statement.executeQuery(ALL);

    assertThat(result.getFetchSize()).isEqualTo(7);
    for (int k = 1; k <= ROWS; k++) {
      assertThat(result.next()).isTrue();
      assertThat(result.isLast()).isEqualTo(k == ROWS);
      assertThat(result.getRow() + result.getString(2)).isEqualTo(k + "s" + k);
    }
    fails("HYC00", result::previous);
    assertThat(result.next()).isFalse();
    fails(
        "HYC00",
        () -> connection.createStatement(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_UPDATABLE));
  }

  @Test
  void maxFieldSizeCutsTextBetweenCharacters() throws SQLException {
    Statement statement = connection.createStatement();
    statement.setMaxFieldSize(3);

    assertThat(rows(statement.executeQuery(
            "SELECT k, s, 'abŽ', X'01020304', NULLIF(s, s) FROM t WHERE k = 4321")))
        .containsExactly("4321 | s43 | ab | 010203 | NULL");
  }

  @Test
  void generatedKeysCloseWithTheirStatement() throws SQLException {
    run("CREATE TABLE g (id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY, s VARCHAR)");
    Statement statement = connection.createStatement();
    statement.execute("INSERT INTO g (s) VALUES ('a')", Statement.RETURN_GENERATED_KEYS);
    ResultSet keys = statement.getGeneratedKeys();

    assertThat(keys.getStatement()).isSameAs(statement);
    ResultSetMetaData columns = statement.executeQuery("SELECT id, s FROM g").getMetaData();
    assertThat(keys.isClosed()).isTrue();
    assertThat(List.of(columns.isAutoIncrement(1), columns.isReadOnly(1))).containsOnly(true);
    assertThat(List.of(columns.isAutoIncrement(2), columns.isReadOnly(2))).containsOnly(false);
  }
}
