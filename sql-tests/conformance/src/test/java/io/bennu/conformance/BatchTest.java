package io.bennu.conformance;

import static io.bennu.conformance.Sql.bind;
import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static java.sql.Statement.EXECUTE_FAILED;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BatchTest extends OnEveryUrl {
  @BeforeEach
  void createTable() throws SQLException {
    run("CREATE TABLE bin (id INTEGER PRIMARY KEY, label VARCHAR(4), n BIGINT)");
  }

  private static PreparedStatement batch(Connection on, String sql, Object[]... rows)
      throws SQLException {
    PreparedStatement statement = on.prepareStatement(sql);
    for (Object[] row : rows) {
      bind(statement, row).addBatch();
    }
    return statement;
  }

  private static Object[] row(Object... values) {
    return values;
  }

  @Test
  void largeBatchIsStoredWhole() throws SQLException {
    PreparedStatement upsert = connection.prepareStatement("UPSERT INTO bin VALUES (?, ?, ?)");
    for (int i = 1; i <= 10_000; i++) {
      bind(upsert, i, i % 2 == 0 ? "é" + i % 10 : null, (long) i).addBatch();
    }
    assertThat(upsert.executeBatch()).hasSize(10_000).containsOnly(1);
    assertThat(upsert.executeBatch()).isEmpty();
    assertThat(query("SELECT COUNT(*), COUNT(label), SUM(n), MAX(label) FROM bin"))
        .containsExactly("10000 | 5000 | 50005000 | é8");
    assertThat(query("SELECT id, label FROM bin ORDER BY id"))
        .hasSize(10_000)
        .contains("4444 | é4", "9999 | NULL");
  }

  @Test
  void badEntryFailsTheWholeBatch() throws SQLException {
    PreparedStatement upsert = batch(
        connection,
        "UPSERT INTO bin (id, label) VALUES (?, ?)",
        row(1, "ok"),
        row(2, "too long"),
        row(3, "ok"));
    BatchUpdateException failure = (BatchUpdateException) fails("22001", upsert::executeBatch);
    assertThat(failure.getMessage()).contains("entry 2", "BIN.LABEL");
    assertThat(failure.getUpdateCounts())
        .containsExactly(EXECUTE_FAILED, EXECUTE_FAILED, EXECUTE_FAILED);
    assertThat(query("SELECT id FROM bin")).isEmpty();

    bind(upsert, 4, "ok").addBatch();
    assertThat(upsert.executeBatch()).containsExactly(1);
    assertThat(query("SELECT id FROM bin")).containsExactly("4");
  }

  @Test
  void failedBatchLeavesTheTransactionAsItWas() throws SQLException {
    Connection writer = transaction();
    Sql.run(writer, "UPSERT INTO bin VALUES (1, 'a', 1)", "UPSERT INTO bin VALUES (2, 'b', 2)");
    PreparedStatement divide = batch(
        writer,
        "UPDATE bin SET n = 100 / ? WHERE id = ?",
        row(1, 1),
        row(2, 1),
        row(5, 2),
        row(0, 2));
    fails("22012", divide::executeBatch);
    fails(
        "23502",
        batch(writer, "UPSERT INTO bin VALUES (?, ?, ?)", row(3, null, 3), row(null, "x", 4))
            ::executeBatch);
    Sql.run(writer, "UPSERT INTO bin VALUES (5, 'e', 5)");
    assertThat(rows(writer, "SELECT * FROM bin ORDER BY id"))
        .containsExactly("1 | a | 1", "2 | b | 2", "5 | e | 5");
    writer.commit();
    assertThat(query("SELECT * FROM bin ORDER BY id"))
        .containsExactly("1 | a | 1", "2 | b | 2", "5 | e | 5");
  }

  @Test
  void laterEntriesSeeEarlierOnes() throws SQLException {
    run("UPSERT INTO bin VALUES (1, 'a', 0), (2, 'b', 0)");
    assertThat(batch(
                connection,
                "UPDATE bin SET n = n + 1 WHERE id <= ?",
                row(1),
                row(2),
                row(0),
                row(1))
            .executeBatch())
        .containsExactly(1, 2, 0, 1);
    assertThat(query("SELECT n FROM bin ORDER BY id")).containsExactly("3", "1");
  }

  @Test
  void duplicateInsertFailsTheBatch() throws SQLException {
    run("INSERT INTO bin (id) VALUES (7)");
    for (Connection on : List.of(connection, transaction())) {
      String insert = "INSERT INTO bin (id) VALUES (?)";
      fails("23505", batch(on, insert, row(5), row(6), row(7))::executeBatch);
      fails("23505", batch(on, insert, row(8), row(9), row(8))::executeBatch);
      assertThat(rows(on, "SELECT id FROM bin")).containsExactly("7");
    }
  }

  @Test
  void statementBatchMixesVerbs() throws SQLException {
    Statement statement = connection.createStatement();
    statement.addBatch("INSERT INTO bin VALUES (1, 'a', 1), (2, 'b', 2)");
    statement.addBatch("DELETE FROM bin WHERE id = 1");
    statement.addBatch("INSERT INTO bin (id) VALUES (1)");
    statement.addBatch("CREATE TABLE copy (id INTEGER PRIMARY KEY, n BIGINT)");
    statement.addBatch("UPSERT INTO copy SELECT id, n FROM bin");
    statement.addBatch("UPDATE copy SET n = n * 10 WHERE n IS NOT NULL");
    assertThat(statement.executeBatch()).containsExactly(2, 1, 1, 0, 2, 1);
    assertThat(query("SELECT * FROM copy ORDER BY id")).containsExactly("1 | NULL", "2 | 20");
  }

  @Test
  void statementBatchIsAtomicAfterItsLastDdl() throws SQLException {
    Statement statement = connection.createStatement();
    statement.addBatch("UPSERT INTO bin (id) VALUES (1)");
    statement.addBatch("ALTER TABLE bin ADD extra INTEGER");
    statement.addBatch("UPSERT INTO bin (id, extra) VALUES (2, 2)");
    statement.addBatch("SELECT * FROM bin");
    BatchUpdateException failure = (BatchUpdateException) fails("42000", statement::executeBatch);
    assertThat(failure.getUpdateCounts()).containsExactly(1, 0, EXECUTE_FAILED, EXECUTE_FAILED);
    assertThat(query("SELECT id FROM bin")).containsExactly("1");
  }

  @Test
  void batchKeepsItsOwnCopyOfBytes() throws SQLException {
    run("CREATE TABLE blobs (id INTEGER PRIMARY KEY, body VARBINARY)");
    byte[] reused = {1};
    PreparedStatement upsert = batch(connection, "UPSERT INTO blobs VALUES (?, ?)", row(1, reused));
    reused[0] = 2;
    upsert.executeBatch();
    assertThat(query("SELECT body FROM blobs")).containsExactly("01");
  }
}
