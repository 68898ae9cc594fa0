package io.bennu.conformance;

import static io.bennu.conformance.Sql.bind;
import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TimeoutTest extends OnEveryUrl {
  private static final String ENDLESS = "SELECT a.k FROM t a, t b, t c WHERE a.k + b.k * c.k < 0";

  @BeforeEach
  void createTable() throws SQLException {
    run("CREATE TABLE t (k INTEGER PRIMARY KEY)");
    PreparedStatement upsert = connection.prepareStatement("UPSERT INTO t VALUES (?)");
    for (int k = 0; k < 5000; k++) {
      bind(upsert, k).addBatch();
    }
    upsert.executeBatch();
  }

  @Test
  void networkTimeoutClosesTheConnection() throws SQLException {
    connection.setNetworkTimeout(Runnable::run, 60_000);
    assertThat(query("SELECT COUNT(*) FROM t")).containsExactly("5000");
    connection.setNetworkTimeout(Runnable::run, 100);

    assertThat(connection.getNetworkTimeout()).isEqualTo(100);
    assertThat(fails("08006", () -> query(ENDLESS)).getMessage()).contains("network timeout");
    assertThat(connection.isClosed()).isTrue();
  }

  @Test
  void batchThatTimesOutWritesNothing() throws SQLException {
    Statement statement = connection.createStatement();
    statement.setQueryTimeout(1);
    statement.addBatch("UPSERT INTO t VALUES (-1)");
    statement.addBatch("UPSERT INTO t " + ENDLESS);

    assertThat((Throwable) fails("57014", statement::executeBatch))
        .isInstanceOf(SQLTimeoutException.class);
    assertThat(query("SELECT COUNT(*) FROM t")).containsExactly("5000");
  }

  /** The whole build would digest 4 GB. */
  @Test
  void timeoutStopsAnIndexBuild() throws SQLException {
    run("UPSERT INTO t SELECT a.k + 5000 * (b.k + 1) FROM t a, t b WHERE b.k < 40");
    Statement statement = connection.createStatement();
    statement.setQueryTimeout(1);
    String slow = "CREATE INDEX slow ON t (MD5(RPAD(TO_CHAR(k), 20000, 'x')))";

    assertThat((Throwable) fails("57014", () -> statement.execute(slow)))
        .isInstanceOf(SQLTimeoutException.class);
    assertThat(rows(connection.getMetaData().getIndexInfo(null, null, "T", false, false)))
        .isEmpty();
  }

  /** Returns once another thread has had the time to start it. */
  private static Future<ResultSet> endlessOn(Statement statement) throws InterruptedException {
    FutureTask<ResultSet> endless = new FutureTask<>(() -> statement.executeQuery(ENDLESS));
    Thread thread = new Thread(endless);
    thread.start();
    while (Arrays.stream(thread.getStackTrace())
        .noneMatch(frame -> frame.getMethodName().equals("query"))) {
      Thread.sleep(1);
    }
    Thread.sleep(50);
    return endless;
  }

  private static String stateOf(Future<?> work) {
    Throwable failure = catchThrowable(() -> work.get(1, TimeUnit.MINUTES));
    return ((SQLException) failure.getCause()).getSQLState();
  }

  @Test
  void isValidDoesNotWaitForAnotherThreadsQueryAndCloseStopsIt() throws Exception {
    Statement busy = connection.createStatement();
    Future<ResultSet> endless = endlessOn(busy);
    assertThat(connection.isValid(30)).isTrue();
    assertThat(endless).isNotDone();
    busy.close();
    assertThat(stateOf(endless)).isEqualTo("57014");

    endless = endlessOn(connection.createStatement());
    connection.abort(Runnable::run);
    assertThat(stateOf(endless)).isEqualTo("08003");
  }
}
