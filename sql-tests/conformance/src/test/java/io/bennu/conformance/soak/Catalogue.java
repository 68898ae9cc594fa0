package io.bennu.conformance.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.conformance.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Random;

/** A large table that never changes, so that every answer about it is known. */
final class Catalogue {
  static final int ROWS = 200_000;
  static final String SCAN = "SELECT id, title FROM catalogue ORDER BY id";

  private static final int KINDS = 100;

  private Catalogue() {}

  static void create(Connection connection) throws SQLException {
    Sql.run(
        connection,
        "CREATE TABLE catalogue (id INTEGER PRIMARY KEY, kind INTEGER, t.title VARCHAR)");
    try (PreparedStatement add =
        connection.prepareStatement("UPSERT INTO catalogue VALUES (?, ?, ?)")) {
      for (int id = 0; id < ROWS; id++) {
        Sql.bind(add, id, id % KINDS, title(id)).addBatch();
      }
      add.executeBatch();
    }
  }

  private static String title(int id) {
    return Long.toString(id * 0x9E3779B97F4A7C15L, 36).repeat(4);
  }

  /** Groups, joins or sorts all of it. */
  static void analyse(Connection connection, Random random) throws SQLException {
    int kind = random.nextInt(KINDS);
    String query = switch (random.nextInt(3)) {
      case 0 ->
        "SELECT COUNT(*) FROM (SELECT title, MIN(kind) k FROM catalogue GROUP BY title)"
            + " WHERE k = " + kind;
      case 1 ->
        "SELECT COUNT(*) FROM catalogue a JOIN catalogue b ON a.title = b.title"
            + " WHERE a.kind = " + kind;
      default ->
        "SELECT COUNT(*) FROM (SELECT ROW_NUMBER() OVER (ORDER BY title) r FROM catalogue)"
            + " WHERE MOD(r, " + KINDS + ") = " + kind;
    };
    assertThat(Sql.rows(connection, query)).as(query).containsExactly("" + ROWS / KINDS);
  }

  /** Reads on from where a result of {@link #SCAN} stands. */
  static void read(ResultSet scan, int from, int to) throws SQLException {
    for (int id = from; id < to; id++) {
      if (!scan.next() || scan.getInt(1) != id || !title(id).equals(scan.getString(2))) {
        throw new AssertionError("The scan did not give row " + id);
      }
    }
  }

  /** Keeps a scan open for minutes, and often gives it up before its end. */
  static final class SlowReader implements Client {
    private Statement statement;
    private ResultSet scan;
    private int next;

    @Override
    public void step(Connection connection, Random random) throws SQLException {
      if (statement == null) {
        statement = connection.createStatement();
        scan = statement.executeQuery(SCAN);
        next = 0;
      }
      int end = Math.min(ROWS, next + random.nextInt(2_000));
      read(scan, next, end);
      next = end;
      if (end == ROWS || random.nextInt(100) == 0) {
        statement.close();
        statement = null;
      }
    }
  }
}
