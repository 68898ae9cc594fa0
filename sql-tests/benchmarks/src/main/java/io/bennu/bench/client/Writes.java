package io.bennu.bench.client;

import io.bennu.bench.client.Timing.Run;
import io.bennu.bench.dialect.Dialect;
import io.bennu.bench.dialect.Table;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Loads and upserts. Each is read back and checked, outside its time. */
final class Writes {
  private static final int ROWS_PER_COMMIT = 1_000;
  private static final int BOXES_FOR_BATCHES = 15;
  private static final int BOXES_FOR_LOOP = 3;
  private static final int TEAMS = 7;
  private static final int UPSERTS_READ_BACK = 100;

  /** A prime above any row count, so that its multiples visit every row before any repeats. */
  private static final long STRIDE = 2_654_435_761L;

  private final Arena arena;
  private final Dialect dialect;
  private final Connection connection;
  private final Dataset data;

  Writes(Arena arena) {
    this.arena = arena;
    dialect = arena.dialect();
    connection = arena.connection();
    data = arena.data();
  }

  void loadOwners() throws SQLException {
    arena.create(arena.owners());
    dialect.bulkLoad(
        connection,
        arena.owners(),
        IntStream.range(0, data.hostCount())
            .mapToObj(host -> List.<Object>of(data.host(host), "team-" + host % TEAMS))
            .iterator());
  }

  /**
   * Fills the main table. A contestant that runs out of time is judged on the rows so far, and gets
   * the rest in its quickest way. The scans that follow check the contents.
   */
  Measurement loadInBatches() throws SQLException {
    Run run = load(arena.metrics(), arena.box().multipliedBy(BOXES_FOR_BATCHES), true);
    if (run.calls() < data.rows()) {
      dialect.bulkLoad(
          connection,
          arena.metrics(),
          IntStream.range((int) run.calls(), data.rows()).mapToObj(data::row).iterator());
    }
    return run.mean();
  }

  Measurement loadInLoop() throws SQLException {
    Table table = arena.looped();
    Run run = load(table, arena.box().multipliedBy(BOXES_FOR_LOOP), false);
    checkLoaded(table, run.calls());
    arena.drop(table);
    return run.mean();
  }

  void checkLoaded(Table table, long rows) throws SQLException {
    long sent = LongStream.range(0, rows).map(data::sent).sum();
    try (Statement statement = connection.createStatement();
        ResultSet result =
            statement.executeQuery("SELECT COUNT(*), SUM(sent) FROM " + table.name())) {
      WrongAnswer.unless(
          result.next() && result.getLong(1) == rows && result.getLong(2) == sent,
          "the table does not hold the rows that were loaded");
    }
  }

  /** Changes 2% of the rows, spread evenly over the table. */
  void updateTwoPercent() throws SQLException {
    arena.execute(
        dialect.update(arena.metrics(), "sent", "sent + 1", "user_id < " + Dataset.USERS / 50));
  }

  /** Overwrites whole rows all over the main table, with a commit for each. */
  Measurement upsert() throws SQLException {
    Timing.Warmed run;
    try (PreparedStatement statement =
        connection.prepareStatement(dialect.upsert(arena.metrics()))) {
      Timing.Call upsert = (n, digest) -> {
        data.bindRow(statement, upserted(n), data.rows() + n);
        statement.executeUpdate();
        dialect.afterCommit(connection);
      };
      run = Timing.afterWarmUp(arena, upsert);
    }
    checkUpserts(run.allCalls());
    return run.timed().mean();
  }

  private int upserted(long n) {
    return (int) (n * STRIDE % data.rows());
  }

  private void checkUpserts(long count) throws SQLException {
    String sql = ("SELECT sent FROM " + arena.metrics().name())
        + " WHERE region = ? AND host = ? AND service = ? AND ts = ?";
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (long n = Math.max(0, count - UPSERTS_READ_BACK); n < count; n++) {
        data.bindKey(statement, upserted(n));
        try (ResultSet result = statement.executeQuery()) {
          WrongAnswer.unless(
              result.next() && result.getLong(1) == data.sent(data.rows() + n),
              "an upserted row reads back differently");
        }
      }
    }
  }

  private Run load(Table table, Duration box, boolean batched) throws SQLException {
    arena.create(table);
    connection.setAutoCommit(false);
    try (PreparedStatement statement = connection.prepareStatement(dialect.insert(table))) {
      long start = System.nanoTime();
      int loaded = 0;
      do {
        int end = Math.min(data.rows(), loaded + ROWS_PER_COMMIT);
        if (batched) {
          writeBatch(statement, loaded, end);
        } else {
          writeEach(statement, loaded, end);
        }
        connection.commit();
        dialect.afterCommit(connection);
        loaded = end;
      } while (loaded < data.rows() && System.nanoTime() - start < box.toNanos());
      return new Run(loaded, System.nanoTime() - start, List.of());
    } finally {
      connection.setAutoCommit(true);
    }
  }

  private void writeBatch(PreparedStatement statement, int from, int to) throws SQLException {
    for (int row = from; row < to; row++) {
      data.bindRow(statement, row, row);
      statement.addBatch();
    }
    statement.executeBatch();
  }

  private void writeEach(PreparedStatement statement, int from, int to) throws SQLException {
    for (int row = from; row < to; row++) {
      data.bindRow(statement, row, row);
      statement.executeUpdate();
    }
  }
}
