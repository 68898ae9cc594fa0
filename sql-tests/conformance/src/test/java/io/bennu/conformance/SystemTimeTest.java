package io.bennu.conformance;

import static io.bennu.conformance.Sql.bind;
import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Reads of the past whose times come from JDBC. */
class SystemTimeTest extends OnEveryUrl {
  private final TimeZone original = TimeZone.getDefault();

  @AfterEach
  void moveBack() {
    TimeZone.setDefault(original);
  }

  private Timestamp time(String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      assertThat(result.next()).isTrue();
      return result.getTimestamp(1);
    }
  }

  private Timestamp lastCommit() throws SQLException {
    return time("SELECT LAST_COMMIT_TIMESTAMP()");
  }

  @Test
  void eachCommitCanBeReadBackByItsTimestamp() throws SQLException {
    run("CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER)");
    assertThat(lastCommit()).isNull();
    List<Timestamp> commits = new ArrayList<>();
    run("UPSERT INTO t VALUES (1, 0)");
    commits.add(lastCommit());
    run("UPDATE t SET v = v + 1");
    commits.add(lastCommit());
    run("UPSERT INTO t VALUES (1, 0) ON DUPLICATE KEY UPDATE v = v + 1");
    commits.add(lastCommit());
    PreparedStatement batch = connection.prepareStatement("UPSERT INTO t VALUES (?, 3)");
    bind(batch, 1).addBatch();
    bind(batch, 2).addBatch();
    batch.executeBatch();
    commits.add(lastCommit());
    run("BEGIN", "UPSERT INTO t VALUES (1, 4)");
    assertThat(lastCommit()).isEqualTo(commits.get(3));
    run("COMMIT");
    commits.add(lastCommit());
    Sql.run(connect(), "UPSERT INTO t VALUES (1, 5)");
    assertThat(lastCommit()).isEqualTo(commits.get(4));

    PreparedStatement read =
        connection.prepareStatement("SELECT v FROM t FOR SYSTEM_TIME AS OF ? WHERE k = 1");
    for (int v = 0; v < commits.size(); v++) {
      assertThat(rows(bind(read, commits.get(v)).executeQuery())).containsExactly("" + v);
    }
  }

  @Test
  void everyFormOfATimeAgreesInAnyZone() throws SQLException {
    run("CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER)");
    int k = 0;
    for (String zone : List.of("America/Los_Angeles", "Asia/Kathmandu")) {
      TimeZone.setDefault(TimeZone.getTimeZone(zone));
      connection = connect();
      Instant start = Instant.ofEpochMilli(System.currentTimeMillis());
      run("UPSERT INTO t VALUES (" + ++k + ", 1)");
      Timestamp written = lastCommit();
      assertThat(written.toInstant()).isBetween(start, Instant.now());
      String row = " WHERE k = " + k;
      assertThat(List.of(
              time("SELECT WRITETIME(v) FROM t" + row),
              time("SELECT PHOENIX_ROW_TIMESTAMP() FROM t" + row),
              time("SELECT _VALID_FROM FROM t FOR SYSTEM_TIME ALL" + row)))
          .containsOnly(written);
      assertThat(query("SELECT v FROM t FOR SYSTEM_TIME AS OF NOW()" + row)).hasSize(1);
      assertThat(query("SELECT v FROM t FOR SYSTEM_TIME AS OF NOW() - INTERVAL '5' MINUTE" + row))
          .isEmpty();

      PreparedStatement read =
          connection.prepareStatement("SELECT v FROM t FOR SYSTEM_TIME AS OF ?" + row);
      for (int back = 0; back <= 1; back++) {
        Instant at = written.toInstant().minusMillis(back);
        Timestamp bound = Timestamp.from(at);
        for (Object form : List.of(
            bound, at, at.toEpochMilli(), bound.toLocalDateTime(), bound.toString(), "" + at)) {
          assertThat(rows(bind(read, form).executeQuery())).as("%s", form).hasSize(1 - back);
        }
      }
    }
  }

  /** A time after every statement so far, and before the next. */
  private Timestamp tick() throws SQLException {
    run("UPSERT INTO tick VALUES (1)");
    return lastCommit();
  }

  @Test
  void aBoundTimeReachesPastADrop() throws SQLException {
    run("CREATE TABLE gone (k INTEGER PRIMARY KEY, e INTEGER)", "UPSERT INTO gone VALUES (1, 2)");
    Timestamp alive = lastCommit();
    String sql = "SELECT e FROM gone FOR SYSTEM_TIME AS OF ?";
    run("CREATE TABLE tick (k INTEGER PRIMARY KEY)", "DROP TABLE gone");
    Timestamp dropped = tick();
    PreparedStatement read = connection.prepareStatement(sql);
    assertThat(rows(bind(read, alive).executeQuery())).containsExactly("2");
    fails("42S02", () -> bind(read, dropped).executeQuery());
    fails(
        "42S22",
        () -> bind(connection.prepareStatement(sql + " WHERE x = 1"), alive).execute());
    assertThat(rows(bind(read, alive).executeQuery())).containsExactly("2");

    run("FLASHBACK TABLE gone TO BEFORE DROP", "ALTER TABLE gone DROP COLUMN e");
    tick();
    run("DROP TABLE gone");
    tick();
    run("FLASHBACK TABLE gone TO BEFORE DROP");
    assertThat(
            rows(bind(connection.prepareStatement(sql + " WHERE k = 1"), alive).executeQuery()))
        .containsExactly("2");

    run("DROP TABLE gone", "CREATE TABLE gone (other VARCHAR PRIMARY KEY)");
    assertThat(
            rows(bind(connection.prepareStatement(sql + " WHERE k > 0"), alive).executeQuery()))
        .containsExactly("2");
  }

  @Test
  void oneStatementFollowsTheSchemaOfEachTime() throws SQLException {
    run("CREATE TABLE t (k INTEGER PRIMARY KEY, a INTEGER)", "UPSERT INTO t VALUES (1, 10)");
    Timestamp first = lastCommit();
    run("ALTER TABLE t ADD b INTEGER", "UPSERT INTO t VALUES (1, 11, 20)");
    Timestamp second = lastCommit();
    run("ALTER TABLE t DROP COLUMN a", "TRUNCATE TABLE t", "UPSERT INTO t VALUES (2, 21)");
    Timestamp third = lastCommit();

    PreparedStatement all =
        connection.prepareStatement("SELECT * FROM t FOR SYSTEM_TIME AS OF ? ORDER BY 2");
    all.setMaxRows(5);
    PreparedStatement dropped =
        connection.prepareStatement("SELECT a FROM t FOR SYSTEM_TIME AS OF ?");
    run("CREATE TABLE copy (k INTEGER PRIMARY KEY, n BIGINT)");
    PreparedStatement write = connection.prepareStatement(
        "UPSERT INTO copy SELECT ?, SUM(k) FROM t FOR SYSTEM_TIME AS OF ?");
    for (int round = 0; round < 2; round++) {
      assertThat(rows(bind(all, first).executeQuery())).containsExactly("1 | 10");
      assertThat(rows(bind(all, third).executeQuery())).containsExactly("2 | 21");
      assertThat(rows(bind(all, second).executeQuery())).containsExactly("1 | 11 | 20");
      assertThat(rows(bind(dropped, first).executeQuery())).containsExactly("10");
      fails("42S22", () -> bind(dropped, third).executeQuery());
      assertThat(rows(bind(dropped, second).executeQuery())).containsExactly("11");
      bind(write, 1, first).executeUpdate();
      bind(write, 2, third).executeUpdate();
      assertThat(query("SELECT n FROM copy")).containsExactly("1", "2");
      connection.setAutoCommit(false);
    }
  }

  @Test
  void preparedStatementsFollowATransactionIntoThePastAndBack() throws SQLException {
    run("CREATE TABLE t (k INTEGER PRIMARY KEY, a INTEGER)", "UPSERT INTO t VALUES (1, 10)");
    Timestamp then = lastCommit();
    run("ALTER TABLE t ADD b INTEGER", "UPSERT INTO t VALUES (1, 11, 20)");
    PreparedStatement before = connection.prepareStatement("SELECT * FROM t");

    connection.setAutoCommit(false);
    bind(connection.prepareStatement("SET TRANSACTION READ ONLY AS OF ?"), then).execute();
    PreparedStatement during = connection.prepareStatement("SELECT * FROM t WHERE k = 1");
    PreparedStatement write = connection.prepareStatement("UPSERT INTO t (k, a) VALUES (1, 12)");
    assertThat(rows(before.executeQuery())).containsExactly("1 | 10");
    assertThat(rows(during.executeQuery())).containsExactly("1 | 10");
    fails("25006", write::executeUpdate);
    connection.commit();

    write.executeUpdate();
    connection.commit();
    assertThat(rows(before.executeQuery())).containsExactly("1 | 12 | 20");
    assertThat(rows(during.executeQuery())).containsExactly("1 | 12 | 20");
  }

  @Test
  void aDroppedTableCanBeReadAtAConstantTime() throws SQLException {
    run("CREATE TABLE t (k INTEGER PRIMARY KEY)", "UPSERT INTO t VALUES (1)");
    String then =
        "SELECT * FROM t FOR SYSTEM_TIME AS OF " + lastCommit().toInstant().toEpochMilli();
    run("DROP TABLE t");
    assertThat(query(then)).containsExactly("1");
    fails("42S02", () -> query("SELECT * FROM t FOR SYSTEM_TIME AS OF NOW()"));
    run("CREATE TABLE t (other VARCHAR PRIMARY KEY)");
    assertThat(query(then)).containsExactly("1");
  }

  @Test
  void aTimeMeansTheSameWhateverTheSnapshot() throws SQLException {
    run("CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER)", "UPSERT INTO t VALUES (1, 1)");
    Connection reader = transaction();
    reader.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    assertThat(rows(reader, "SELECT v FROM t")).containsExactly("1");
    run("UPSERT INTO t VALUES (1, 2)");

    PreparedStatement both = reader.prepareStatement(
        "SELECT a.v, b.v FROM t a JOIN t FOR SYSTEM_TIME AS OF ? b USING (k)");
    assertThat(rows(bind(both, lastCommit()).executeQuery())).containsExactly("1 | 2");
    assertThat(rows(reader, "SELECT v, _VALID_TO FROM t FOR SYSTEM_TIME ALL"))
        .containsExactly("1 | NULL");
  }
}
