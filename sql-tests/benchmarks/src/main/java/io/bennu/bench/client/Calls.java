package io.bennu.bench.client;

import java.sql.PreparedStatement;
import java.sql.SQLException;

/** Times one statement, many times, on one connection. */
public class Calls {
  /** Sets the parameters of the {@code n}th call. */
  public interface Binder {
    void bind(PreparedStatement statement, long n) throws SQLException;
  }

  private final Arena arena;
  private final Timing timing;

  Calls(Arena arena, Timing timing) {
    this.arena = arena;
    this.timing = timing;
  }

  public Measurement scan(Query query) throws SQLException {
    return timing.scans(arena.query(arena.connection(), query));
  }

  public Measurement read(Query query, Binder binder) throws SQLException {
    try (PreparedStatement statement = arena.connection().prepareStatement(query.sql())) {
      return timing.reads(reading(statement, query, binder));
    }
  }

  /** Each call is a commit. */
  public Timing.Written write(String sql, Binder binder) throws SQLException {
    try (PreparedStatement statement = arena.connection().prepareStatement(sql)) {
      return timing.writes((n, digest) -> {
        binder.bind(statement, n);
        arena.dialect().commit(arena.connection(), statement::executeUpdate);
      });
    }
  }

  public static Timing.Call reading(PreparedStatement statement, Query query, Binder binder) {
    return (n, digest) -> {
      binder.bind(statement, n);
      digest.add(query, statement.executeQuery());
    };
  }
}
