package io.bennu.console;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.bennu.api.error.BennuException;
import io.bennu.parser.Lexer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs the editor's statements in order, up to the first that fails. A reply names a statement by
 * its place in the text and never repeats it, as it may hold a password.
 */
final class Scripts {
  static final int MAX_ROWS = 10_000;

  /** A statement's characters, without its semicolon. */
  record Span(int start, int end) {}

  /** @param updateCount -1 for a query */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Result(
      Span at, double millis, long updateCount, @Nullable Grid grid) {}

  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Outcome(
      List<Result> results,
      boolean inTransaction,
      @Nullable Failure error,
      @Nullable Span failedAt) {}

  private Scripts() {}

  static Outcome run(Line line, String script) throws SQLException {
    List<Result> results = new ArrayList<>();
    Grid.Room room = new Grid.Room();
    Lexer lexer = new Lexer(script, false);
    for (Span span; (span = next(lexer)) != null; ) {
      try {
        results.add(run(line, script, span, room));
      } catch (SQLException e) {
        if (Failure.of(e).endsVisit()) {
          throw e;
        }
        return new Outcome(results, line.inTransaction(), Failure.of(e), span);
      } catch (BennuException e) {
        return new Outcome(results, line.inTransaction(), Failure.of(e), span);
      }
    }
    return new Outcome(results, line.inTransaction(), null, null);
  }

  private static @Nullable Span next(Lexer lexer) {
    Span span = null;
    while (lexer.next() != Lexer.Kind.END) {
      if (!lexer.is(";")) {
        span = new Span(span == null ? lexer.start() : span.start(), lexer.end());
      } else if (span != null) {
        break;
      }
    }
    return span;
  }

  private static Result run(Line line, String script, Span span, Grid.Room room)
      throws SQLException {
    long began = System.nanoTime();
    try (Statement statement = line.connection().createStatement()) {
      statement.setMaxRows(MAX_ROWS + 1);
      line.watch(statement);
      Grid grid = null;
      long count = -1;
      if (statement.execute(script.substring(span.start(), span.end()))) {
        try (ResultSet rows = statement.getResultSet()) {
          grid = Grid.read(rows, MAX_ROWS, room);
        }
      } else {
        count = statement.getLargeUpdateCount();
      }
      return new Result(span, (System.nanoTime() - began) / 1e6, count, grid);
    }
  }
}
