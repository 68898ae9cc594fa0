package io.bennu.bench.client;

import io.bennu.bench.dialect.Dialect;
import io.bennu.bench.dialect.Table;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Times rows that are written in committed batches. Making the rows is not timed. */
public record Loader(Arena arena, Table table, IntFunction<List<Object>> row) {
  private static final int BOXES = 3;

  /**
   * Fills an empty table. Up to a third of the rows warm up, and the next are timed. A contestant
   * that runs out of time is judged on the rows so far, and gets the rest in its quickest way.
   */
  public Measurement load(int rows, int rowsPerCommit) throws SQLException {
    String sql = arena.dialect().insert(table);
    int batch = Math.max(1, Math.min(rowsPerCommit, rows / 4));
    Part warmUp = write(sql, 0, rows / 3, batch, arena.timing().warmUp());
    Part timed = write(sql, warmUp.end(), rows, batch, arena.boxes(BOXES));
    arena.fill(table, timed.end(), rows, row);
    return Measurement.of((double) timed.nanos() / (timed.end() - warmUp.end()));
  }

  /** The row at which writing stopped, and the time until then. */
  public record Part(int end, long nanos) {}

  /** Writes batches until the rows or the time run out. */
  public Part write(String sql, int from, int to, int batch, Duration length) throws SQLException {
    Connection connection = arena.connection();
    connection.setAutoCommit(false);
    int next = from;
    long nanos = 0;
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      while (next < to && nanos < length.toNanos()) {
        List<List<Object>> rows =
            IntStream.range(next, Math.min(to, next + batch)).mapToObj(row).toList();
        long start = System.nanoTime();
        arena.dialect().commit(connection, () -> {
          for (List<Object> values : rows) {
            Dialect.bind(statement, values);
            statement.addBatch();
          }
          statement.executeBatch();
          connection.commit();
        });
        nanos += System.nanoTime() - start;
        next += rows.size();
      }
    }
    connection.setAutoCommit(true);
    return new Part(next, nanos);
  }
}
