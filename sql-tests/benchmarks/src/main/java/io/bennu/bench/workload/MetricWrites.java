package io.bennu.bench.workload;

import io.bennu.bench.client.Arena;
import io.bennu.bench.client.Loader;
import io.bennu.bench.client.Measurement;
import io.bennu.bench.client.Timing;
import io.bennu.bench.client.WrongAnswer;
import io.bennu.bench.dialect.Table;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.stream.LongStream;

/** Loads and upserts of metrics. */
record MetricWrites(Arena arena, Table table, MetricRows data) {
  private static final int ROWS_PER_COMMIT = 1_000;
  private static final int UPSERTS_READ_BACK = 20;

  /** A prime above any row count, so that its multiples visit every row before any repeats. */
  private static final long STRIDE = 2_654_435_761L;

  /** Makes the table anew, and loads it until the rows or the time run out. */
  Loader.Part load(Duration length, boolean batched) throws SQLException {
    arena.create(table);
    Connection connection = arena.connection();
    connection.setAutoCommit(false);
    int loaded = 0;
    long nanos;
    try (PreparedStatement insert = connection.prepareStatement(arena.dialect().insert(table))) {
      long start = System.nanoTime();
      do {
        int from = loaded;
        int to = Math.min(data.rows(), from + ROWS_PER_COMMIT);
        arena.dialect().commit(connection, () -> {
          if (batched) {
            writeBatch(insert, from, to);
          } else {
            writeEach(insert, from, to);
          }
          connection.commit();
        });
        loaded = to;
        nanos = System.nanoTime() - start;
      } while (loaded < data.rows() && nanos < length.toNanos());
    }
    connection.setAutoCommit(true);
    return new Loader.Part(loaded, nanos);
  }

  void checkLoaded(Connection connection, long rows) throws SQLException {
    long sent = LongStream.range(0, rows).map(data::sent).sum();
    Arena.expect(connection, "SELECT COUNT(*), SUM(sent) FROM " + table.name(), rows, sent);
  }

  /** Changes 2% of the rows, spread evenly over the table. */
  void updateTwoPercent() throws SQLException {
    arena.execute(
        arena.dialect().update(table, "sent", "sent + 1", "user_id < " + MetricRows.USERS / 50));
  }

  /** Overwrites whole rows all over the table, with a commit for each, and reads the last back. */
  Measurement upsert() throws SQLException {
    Timing.Written run = arena
        .calls(arena.firstTiming())
        .write(
            arena.dialect().upsert(table),
            (statement, n) -> data.bindRow(statement, upserted(n), data.rows() + n));
    String sql = ("SELECT sent FROM " + table.name())
        + " WHERE region = ? AND host = ? AND service = ? AND ts = ?";
    try (PreparedStatement statement = arena.connection().prepareStatement(sql)) {
      for (long n = Math.max(0, run.allCalls() - UPSERTS_READ_BACK); n < run.allCalls(); n++) {
        data.bindKey(statement, upserted(n));
        try (ResultSet result = statement.executeQuery()) {
          WrongAnswer.unless(
              result.next() && result.getLong(1) == data.sent(data.rows() + n),
              "an upserted row reads back differently");
        }
      }
    }
    return run.measurement();
  }

  private int upserted(long n) {
    return (int) (n * STRIDE % data.rows());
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
