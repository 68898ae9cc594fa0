package io.bennu.rpc;

import io.bennu.api.Cursor;
import io.bennu.api.activity.Activity;
import io.bennu.api.activity.Execution;
import io.bennu.api.error.SqlError;
import io.bennu.api.vector.Batch;
import io.bennu.rpc.proto.SessionProto;
import io.bennu.rpc.proto.SessionProto.Request;
import io.bennu.rpc.wire.Protocol;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Passes on what a client says it is doing. A client does not say when a statement is over, so one
 * counts as running while a request works for it or it has a cursor.
 */
final class SessionStatements {
  private final Activity activity;
  private final String[] texts = new String[Protocol.TEXT_SLOTS];
  private final Map<Long, Statement> withCursors = new HashMap<>();
  private @Nullable Statement last;

  /** The one that the running request works for. */
  private @Nullable Statement current;

  private static final class Statement {
    final long number;
    final Execution execution;
    int cursors;

    @Nullable
    Throwable failure;

    Statement(long number, Execution execution) {
      this.number = number;
      this.execution = execution;
    }
  }

  SessionStatements(Activity activity) {
    this.activity = activity;
    Arrays.fill(texts, "");
  }

  /** A request starts. Call {@link #leave} after it, even if this fails. */
  void enter(Request request) {
    if (request.hasInTransaction()) {
      activity.setInTransaction(request.getInTransaction());
    }
    if (request.hasStatement()) {
      current = find(request.getStatement());
      current.failure = null;
      current.execution.resume();
      last = current;
    }
  }

  private Statement find(SessionProto.Statement named) {
    int slot = named.getTextSlot();
    if (slot < 0 || slot >= texts.length) {
      throw Protocol.violation("a statement's text has no such slot");
    } else if (named.hasText()) {
      texts[slot] = Activity.cut(named.getText(), Activity.MAX_SQL_LENGTH);
    }
    long number = named.getNumber();
    Statement known = last != null && last.number == number
        ? last
        : withCursors.isEmpty() ? null : withCursors.get(number);
    String text = texts[slot];
    return known != null ? known : new Statement(number, activity.begin(() -> text));
  }

  void fail(Throwable failure) {
    if (current != null) {
      current.failure = failure;
    }
  }

  void leave() {
    Statement statement = current;
    current = null;
    if (statement != null) {
      settle(statement);
    }
  }

  private void settle(Statement statement) {
    if (statement.cursors > 0) {
      withCursors.put(statement.number, statement);
      statement.execution.pause();
      return;
    }
    if (!withCursors.isEmpty()) {
      withCursors.remove(statement.number);
    }
    statement.execution.end(statement.failure);
  }

  void note(SessionProto.Note note) {
    if (note.hasApplication()) {
      activity.setApplication(note.getApplication());
    }
    for (SqlError error : SqlError.values()) {
      if (error.name().equals(note.getFailure())) {
        activity.countFailure(error);
      }
    }
  }

  /** The same rows, whose reading is work for the statement of the running request. */
  Cursor track(Cursor rows) {
    return current == null ? rows : new Tracked(rows, current);
  }

  private final class Tracked implements Cursor {
    private final Cursor rows;
    private final Statement statement;
    private boolean closed;

    Tracked(Cursor rows, Statement statement) {
      this.rows = rows;
      this.statement = statement;
      statement.cursors++;
    }

    @Override
    public @Nullable Batch next() {
      statement.execution.resume();
      try {
        return rows.next();
      } catch (RuntimeException | Error e) {
        statement.failure = e;
        throw e;
      } finally {
        if (!statement.equals(current)) {
          statement.execution.pause();
        }
      }
    }

    @Override
    public void close() {
      if (!closed) {
        closed = true;
        statement.cursors--;
        if (!statement.equals(current)) {
          settle(statement);
        }
      }
      rows.close();
    }
  }
}
