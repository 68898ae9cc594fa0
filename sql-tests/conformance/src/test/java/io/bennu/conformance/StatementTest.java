package io.bennu.conformance;

import static io.bennu.conformance.Sql.bind;
import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StatementTest extends OnEveryUrl {
  private static final String ENDLESS =
      "SELECT COUNT(*) FROM t a, t b, t c WHERE a.k + b.k * c.k < 0";

  private Statement statement;

  @BeforeEach
  void createTable() throws SQLException {
    run("CREATE TABLE t (k INTEGER PRIMARY KEY, s VARCHAR)");
    PreparedStatement upsert = connection.prepareStatement("UPSERT INTO t VALUES (?, ?)");
    for (int k = 0; k < 5000; k++) {
      bind(upsert, k, "s" + k % 3).addBatch();
    }
    upsert.executeBatch();
    statement = connection.createStatement();
  }

  @Test
  void executeTellsResultsFromCounts() throws SQLException {
    assertThat(statement.execute("DELETE FROM t WHERE k < 3")).isFalse();
    assertThat(statement.getUpdateCount()).isEqualTo(3);
    assertThat(statement.getResultSet()).isNull();
    assertThat(statement.execute("SELECT k FROM t")).isTrue();
    ResultSet result = statement.getResultSet();
    assertThat(statement.getUpdateCount()).isEqualTo(-1);
    assertThat(statement.getMoreResults()).isFalse();
    assertThat(result.isClosed()).isTrue();

    fails("42000", () -> statement.executeQuery("DELETE FROM t"));
    fails("42000", () -> statement.executeUpdate("SELECT k FROM t"));
    assertThat(query("SELECT COUNT(*) FROM t")).containsExactly("4997");
  }

  @Test
  void maxRowsCutsAcrossBatches() throws SQLException {
    statement.setMaxRows(3000);
    assertThat(rows(statement.executeQuery("SELECT * FROM t ORDER BY k")))
        .isEqualTo(IntStream.range(0, 3000).mapToObj(k -> k + " | s" + k % 3).toList());
  }

  @Test
  void resultKnowsItsPosition() throws SQLException {
    ResultSet result = statement.executeQuery("SELECT k AS \"Key\", s FROM t WHERE k = 4");
    assertThat(result.isBeforeFirst()).isTrue();
    fails("24000", () -> result.getInt(1));
    assertThat(result.next()).isTrue();
    assertThat(result.getRow()).isEqualTo(1);
    assertThat(result.getInt("kEY")).isEqualTo(4);
    fails("07009", () -> result.getInt(3));
    fails("42S22", () -> result.getInt("nothing"));
    assertThat(result.next()).isFalse();
    assertThat(result.next()).isFalse();
    assertThat(result.isAfterLast()).isTrue();
    fails("24000", () -> result.getInt(1));
  }

  @Test
  void parametersMustBeSetAndStayText() throws SQLException {
    PreparedStatement select =
        connection.prepareStatement("SELECT k FROM t WHERE k < ? AND s = ? ORDER BY k");
    assertThat(select.getParameterMetaData().getParameterType(2)).isEqualTo(Types.VARCHAR);
    select.setDouble(1, 3.5);
    fails("07001", select::executeQuery);
    fails("07009", () -> select.setInt(3, 0));
    fails("07001", () -> query("SELECT k FROM t WHERE k = ?"));
    select.setString(2, "s0");
    assertThat(rows(select.executeQuery())).containsExactly("0", "3");
    select.setString(2, "' OR ''='");
    assertThat(rows(select.executeQuery())).isEmpty();
  }

  @Test
  void failureInTheMiddleOfAResultIsNotItsEnd() throws SQLException {
    fails("22012", () -> rows(statement.executeQuery("SELECT 1 / (k - 4999) FROM t ORDER BY k")));
    assertThat(query("SELECT s FROM t WHERE k = 1")).containsExactly("s1");
  }

  @Test
  void timeoutStopsAQuery() throws SQLException {
    statement.setQueryTimeout(1);
    assertThat((Throwable) fails("57014", () -> statement.executeQuery(ENDLESS)))
        .isInstanceOf(SQLTimeoutException.class);
    assertThat(rows(statement.executeQuery("SELECT COUNT(*) FROM t"))).containsExactly("5000");
  }

  @Test
  void cancelStopsAQuery() throws Exception {
    CompletableFuture<SQLException> failure =
        CompletableFuture.supplyAsync(() -> fails("57014", () -> statement.executeQuery(ENDLESS)));
    while (!failure.isDone()) {
      Thread.sleep(100);
      statement.cancel();
    }
    assertThat((Throwable) failure.get()).isNotInstanceOf(SQLTimeoutException.class);
    assertThat(rows(statement.executeQuery("SELECT COUNT(*) FROM t"))).containsExactly("5000");
  }

  @Test
  void abortStopsWorkInTheDriver() throws SQLException {
    CompletableFuture<Void> query = CompletableFuture.runAsync(() -> assertThatThrownBy(
            () -> query("SELECT COUNT(*) FROM t a, t b, t c WHERE LENGTH(a.s || b.s || c.s) > 9"))
        .isInstanceOf(SQLException.class));
    assertThat(query).failsWithin(Duration.ofMillis(300));
    connection.abort(Runnable::run);
    assertThat(query).succeedsWithin(Duration.ofMinutes(1));
  }
}
