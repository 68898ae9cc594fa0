package io.bennu.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A transaction goes on reading by index after it has written to the table. */
class IndexedTransactionTest extends OnEveryUrl {
  private Connection mine;

  @BeforeEach
  void fill() throws SQLException {
    run(
        "CREATE TABLE t (id INTEGER PRIMARY KEY, x INTEGER, u INTEGER UNIQUE, v INTEGER)",
        "CREATE INDEX by_x ON t (x)",
        "INSERT INTO t WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000)"
            + " SELECT i, i, i, 1 FROM n");
    mine = transaction();
  }

  private void assertFinds(String condition, String... ids) throws SQLException {
    assertThat(Sql.rows(mine, "SELECT id FROM t WHERE v > 0 AND " + condition + " ORDER BY id"))
        .containsExactly(ids);
  }

  @Test
  void serializableConflictsOnlyWithWhatTheIndexWasSearchedFor() throws SQLException {
    mine.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
    Sql.run(mine, "UPDATE t SET x = 5 WHERE id = 1");
    assertFinds("x = 5", "1", "5");
    run("UPDATE t SET v = 2, x = 901 WHERE id = 900");
    mine.commit();

    Sql.run(mine, "UPDATE t SET x = 5 WHERE id = 2");
    assertFinds("x = 5", "1", "2", "5");
    run("UPDATE t SET x = 5 WHERE id = 900");
    assertThatThrownBy(mine::commit).hasFieldOrPropertyWithValue("SQLState", "40001");
  }

  @Test
  void aPartialUpsertShowsUnderTheValueThatAnotherConnectionGivesItsRow() throws SQLException {
    Sql.run(mine, "UPSERT INTO t (id, v) VALUES (1, 7)");
    assertFinds("x = 1", "1");
    run("UPDATE t SET x = 2 WHERE id = 1");
    assertFinds("x = 1");
    assertFinds("x = 2", "1", "2");
    run("DELETE FROM t WHERE id = 1");
    assertFinds("x = 2", "2");
    assertFinds("x IS NULL", "1");
  }

  @Test
  void theTableAndItsIndexAgreeOnAnUpdatedRowThatAnotherConnectionChanges() throws SQLException {
    Sql.run(mine, "UPDATE t SET v = 7 WHERE id = 1");
    run("UPDATE t SET x = 2 WHERE id = 1");
    assertFinds("x = 2", "1", "2");
    for (String other : List.of("UPDATE t SET x = 3 WHERE id = 1", "DELETE FROM t WHERE id = 1")) {
      run(other);
      for (String hint : List.of("NO_INDEX", "INDEX(t by_x)")) {
        String select = "SELECT /*+ " + hint + " */ id, x FROM t WHERE x < 4 AND v > 0 ORDER BY id";
        assertThat(Sql.rows(mine, select)).containsExactly("1 | 2", "2 | 2", "3 | 3");
      }
      Sql.run(mine, "UPDATE t SET v = v + 1 WHERE id = 1");
    }
    assertThatThrownBy(mine::commit).hasFieldOrPropertyWithValue("SQLState", "40001");
  }

  @Test
  void anOpenResultSeesNoLaterWriteAndOutlivesItsTransaction() throws SQLException {
    mine.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    Sql.run(mine, "UPDATE t SET v = 2 WHERE id > 1000");
    try (Statement statement = mine.createStatement();
        ResultSet rows =
            statement.executeQuery("SELECT /*+ INDEX(t by_x) */ v FROM t WHERE x > 0 ORDER BY x")) {
      Sql.run(mine, "UPDATE t SET v = 9, x = -x");
      assertFinds("x = -1", "1");
      mine.commit();
      int sum = 0;
      while (rows.next()) {
        sum += rows.getInt(1);
      }
      assertThat(sum).isEqualTo(3000);
    }
  }

  @Test
  void aBatchFindsBothRowsThatShareAUniqueValueForAWhile() throws SQLException {
    try (Statement batch = connection.createStatement()) {
      batch.addBatch("UPDATE t SET u = 2 WHERE id = 1");
      batch.addBatch("UPDATE t SET v = 5 WHERE u = 2");
      batch.addBatch("UPDATE t SET v = v + 1 WHERE u = 2");
      batch.addBatch("DELETE FROM t WHERE id = 2");
      assertThat(batch.executeBatch()).containsExactly(1, 2, 2, 1);
    }
    assertThat(query("SELECT v FROM t WHERE u = 2")).containsExactly("6");
  }

  @Test
  void aFailedBatchLeavesNoEntry() throws SQLException {
    Sql.run(mine, "UPDATE t SET x = 3 WHERE id = 1");
    try (Statement batch = mine.createStatement()) {
      batch.addBatch("UPDATE t SET x = 3 WHERE id = 2");
      batch.addBatch("UPDATE t SET v = 4 WHERE x = 3");
      batch.addBatch("INSERT INTO t (id) VALUES (1)");
      assertThatThrownBy(batch::executeBatch).hasFieldOrPropertyWithValue("SQLState", "23505");
    }
    assertFinds("x = 3", "1", "3");
    assertFinds("x = 2", "2");
  }

  @Test
  void aLargeTransactionMayReuseOnlyTheUniqueValuesThatItFreed() throws SQLException {
    Sql.run(mine, "DELETE FROM t WHERE id <= 500", "UPDATE t SET u = NULL WHERE id = 600");
    Sql.run(mine, "INSERT INTO t (id, u, v) VALUES (3001, 1, 1), (3002, 600, 1)");
    for (String taken : new String[] {"(3003, 2), (3004, 700)", "(3003, 2), (3004, 2)"}) {
      assertThatThrownBy(() -> Sql.run(mine, "INSERT INTO t (id, u) VALUES " + taken))
          .hasFieldOrPropertyWithValue("SQLState", "23505");
    }
    assertFinds("u IN (1, 2, 600, 700)", "700", "3001", "3002");
    mine.commit();
  }

  @Test
  void aReplacedValueDoesNotFailAFilter() throws SQLException {
    run("UPDATE t SET v = 0 WHERE id = 7");
    Sql.run(mine, "UPDATE t SET v = 2 WHERE id = 7");
    assertThat(Sql.rows(mine, "SELECT id FROM t WHERE 10 / v = 5")).containsExactly("7");
  }

  @Test
  void aTenantFindsItsOwnWritesOnly() throws SQLException {
    run(
        "CREATE TABLE m (org VARCHAR NOT NULL, id INTEGER NOT NULL, x INTEGER, v INTEGER,"
            + " CONSTRAINT pk PRIMARY KEY (org, id)) MULTI_TENANT=true",
        "CREATE INDEX m_x ON m (x)",
        "INSERT INTO m VALUES ('a', 1, 5, 10), ('a', 2, 5, 20), ('b', 3, 5, 30)");
    Connection tenant = connect("TenantId=a");
    Sql.run(
        tenant,
        "CREATE VIEW w (extra INTEGER) AS SELECT * FROM m",
        "CREATE INDEX w_extra ON w (extra)");
    tenant.setAutoCommit(false);
    Sql.run(
        tenant, "UPDATE m SET x = 6 WHERE id = 1", "UPSERT INTO w (id, x, extra) VALUES (3, 5, 8)");
    assertThat(Sql.rows(tenant, "SELECT COALESCE(v, 0) FROM m WHERE x = 5 ORDER BY id"))
        .containsExactly("20", "0");
    assertThat(Sql.rows(tenant, "SELECT x FROM w WHERE extra = 8")).containsExactly("5");
  }
}
