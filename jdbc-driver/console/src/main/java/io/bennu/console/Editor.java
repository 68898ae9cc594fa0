package io.bennu.console;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.bennu.api.error.BennuException;
import io.bennu.console.Script.Span;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Runs the editor's statements in order, up to the first that fails. */
final class Editor {
  static final int MAX_ROWS = 10_000;
  private static final int MAX_RESULTS = 100;

  /** @param updateCount -1 for a query */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Result(
      Span at,
      String label,
      double millis,
      long updateCount,
      @Nullable Grid grid) {}

  /**
   * @param results those of the last statements that succeeded
   * @param done how many succeeded
   * @param masked what the editor must show instead of the text, if that has a password
   */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Outcome(
      Collection<Result> results,
      int done,
      boolean inTransaction,
      @Nullable Failure error,
      @Nullable Span failedAt,
      @Nullable String masked) {}

  private Editor() {}

  /** With {@code explain}, it gives each statement's plan instead. */
  static Outcome run(Line line, Script script, boolean explain) throws SQLException {
    Deque<Result> results = new ArrayDeque<>();
    Grid.Room room = new Grid.Room();
    Failure error = null;
    int done = 0;
    while (error == null && done < script.statements().size()) {
      try {
        results.addLast(run(line, script, script.statements().get(done), explain, room));
        done++;
      } catch (SQLException e) {
        error = Failure.of(e);
      } catch (BennuException e) {
        error = Failure.of(e);
      }
      if (results.size() > MAX_RESULTS) {
        results.removeFirst();
      }
    }
    return new Outcome(
        results,
        done,
        (error == null || !error.endsVisit()) && line.inTransaction(),
        error,
        error == null ? null : script.statements().get(done),
        script.withoutPasswords(done));
  }

  private static Result run(Line line, Script script, Span span, boolean explain, Grid.Room room)
      throws SQLException {
    long began = System.nanoTime();
    try (Statement statement = line.connection().createStatement()) {
      statement.setMaxRows(MAX_ROWS + 1);
      line.watch(statement);
      Grid grid = null;
      long count = -1;
      if (statement.execute(explain ? script.explained(span) : script.sql(span))) {
        try (ResultSet rows = statement.getResultSet()) {
          grid = Grid.read(rows, MAX_ROWS, room);
        }
      } else {
        count = statement.getLargeUpdateCount();
      }
      return new Result(span, script.label(span), (System.nanoTime() - began) / 1e6, count, grid);
    }
  }
}
