package io.bennu.jdbc.session;

import io.bennu.api.error.SqlError;
import io.bennu.api.vector.Batch;
import io.bennu.parser.SessionCommand;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A session's named cursors. They stay open over a commit or rollback, as results do. */
final class Cursors {
  private final Commands commands;
  private final Queries queries;
  private final Map<String, Declared> byName = new HashMap<>();

  private static final class Declared {
    final Command query;
    final Parameters values;

    @Nullable
    Rows rows;

    /** The batch that the last FETCH stopped in, and its first row that was not fetched. */
    @Nullable
    Batch batch;

    int row;

    Declared(Command query, Parameters values) {
      this.query = query;
      this.values = values;
    }
  }

  Cursors(Commands commands, Queries queries) {
    this.commands = commands;
    this.queries = queries;
  }

  void declare(SessionCommand.Declare declare, String schema, Parameters bound) {
    if (byName.containsKey(declare.cursor())) {
      throw SqlError.CURSOR_EXISTS.with(
          "Cursor " + declare.cursor() + " is already declared. CLOSE it first.");
    }
    Parameters values = Parameters.batch(bound.width(), 1);
    values.addRow(bound);
    byName.put(declare.cursor(), new Declared(commands.resolve(declare.query(), schema), values));
  }

  void open(String name, Interrupter interrupter) {
    Declared cursor = find(name);
    if (cursor.rows != null) {
      throw SqlError.BAD_CURSOR_STATE.with("Cursor " + name + " is already open.");
    }
    cursor.rows =
        queries.open(cursor.query, cursor.values, interrupter.session().newInterrupter());
  }

  /** The columns that a FETCH would return, if the cursor is declared. */
  Optional<ResultShape> shape(String name) {
    return Optional.ofNullable(byName.get(name))
        .map(
            cursor -> cursor.rows != null ? cursor.rows.shape() : cursor.query.prepared.plan.shape);
  }

  Rows fetch(SessionCommand.Fetch fetch, Interrupter interrupter) {
    Declared cursor = find(fetch.cursor());
    Rows rows = cursor.rows;
    if (rows == null) {
      throw SqlError.BAD_CURSOR_STATE.with(
          "Cursor " + fetch.cursor() + " is not open. Run OPEN before FETCH.");
    }
    HeldRows result = new HeldRows(rows.shape().types());
    try {
      for (int left = fetch.rows(); left > 0; ) {
        if (cursor.batch == null || cursor.row == cursor.batch.rowCount()) {
          interrupter.check();
          cursor.batch = rows.nextInCall();
          cursor.row = 0;
        }
        if (cursor.batch == null) {
          break;
        }
        int count = Math.min(left, cursor.batch.rowCount() - cursor.row);
        result.add(cursor.batch, cursor.row, cursor.row + count);
        cursor.row += count;
        left -= count;
      }
    } catch (RuntimeException | Error e) {
      // Rows were taken and not returned, so a later FETCH would skip them.
      cursor.rows = null;
      cursor.batch = null;
      rows.close();
      throw e;
    }
    return Rows.of(rows.shape(), result, interrupter);
  }

  /** Also forgets the declaration. */
  void close(String name) {
    Rows rows = find(name).rows;
    byName.remove(name);
    if (rows != null) {
      rows.close();
    }
  }

  boolean isEmpty() {
    return byName.isEmpty();
  }

  void closeAll() {
    List.copyOf(byName.keySet()).forEach(this::close);
  }

  private Declared find(String name) {
    Declared cursor = byName.get(name);
    if (cursor == null) {
      throw SqlError.UNKNOWN_CURSOR.with("Cursor " + name + " does not exist. DECLARE it first.");
    }
    return cursor;
  }
}
