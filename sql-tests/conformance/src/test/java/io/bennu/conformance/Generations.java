package io.bennu.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;

/**
 * Heavy work that a crash must leave whole or undone. Each step rewrites a table with a commit too
 * large for a small heap, and builds and drops an index and a copy of it. One thread at a time.
 */
final class Generations {
  private static final int ROWS = 40_000;

  private long acknowledged;

  static void createTable(Connection connection) throws SQLException {
    Sql.run(
        connection,
        "CREATE TABLE bulk (id INTEGER PRIMARY KEY, generation BIGINT, b.filler VARCHAR)"
            + " HISTORY='1 second'");
    try (PreparedStatement row =
        connection.prepareStatement("UPSERT INTO bulk VALUES (?, 0, REPEAT('0;', 250))")) {
      for (int id = 0; id < ROWS; id++) {
        Sql.bind(row, id).addBatch();
      }
      row.executeBatch();
    }
  }

  /** Works until the connection fails, and returns that failure. */
  SQLException writeUntilFailure(Connection connection, int firstStep) {
    try (connection) {
      for (int step = firstStep; ; step++) {
        switch (step % 4) {
          case 0 -> {
            Sql.run(
                connection,
                "UPSERT INTO bulk SELECT id, generation + 1,"
                    + " REPEAT(CAST(generation + 1 AS VARCHAR) || ';', 250) FROM bulk");
            acknowledged++;
          }
          case 1 ->
            Sql.run(
                connection,
                "DROP INDEX IF EXISTS by_generation ON bulk",
                "CREATE INDEX by_generation ON bulk (generation)");
          case 2 ->
            Sql.run(
                connection,
                "DROP TABLE IF EXISTS copy",
                "CREATE TABLE copy AS SELECT id, generation FROM bulk");
          default -> Sql.run(connection, "COMPACT TABLE bulk");
        }
      }
    } catch (SQLException e) {
      return e;
    }
  }

  /** Allows for one commit that was made and not acknowledged. */
  void verify(Connection connection) throws SQLException {
    List<String> found = Sql.rows(
        connection,
        "SELECT generation, COUNT(*) FROM bulk"
            + " WHERE filler = REPEAT(CAST(generation AS VARCHAR) || ';', 250) GROUP BY generation");
    if (found.equals(List.of((acknowledged + 1) + " | " + ROWS))) {
      acknowledged++;
    }
    assertThat(found).containsExactly(acknowledged + " | " + ROWS);
    if (!Sql.rows(connection.getMetaData().getTables(null, null, "COPY", null)).isEmpty()) {
      assertThat(Sql.rows(connection, "SELECT COUNT(*), COUNT(DISTINCT generation) FROM copy"))
          .containsExactly(ROWS + " | 1");
    }
  }

  long acknowledged() {
    return acknowledged;
  }
}
