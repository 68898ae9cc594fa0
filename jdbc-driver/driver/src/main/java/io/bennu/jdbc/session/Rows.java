package io.bennu.jdbc.session;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Cursor;
import io.bennu.api.type.Values;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query's result, with its first batch already fetched so that most failures come early. */
public final class Rows implements Cursor {
  private final Backend session;
  private final ResultShape shape;
  private final Interrupter interrupter;
  private @Nullable Cursor cursor;
  private @Nullable Batch first;
  private @Nullable HeldRows held;
  private Reporter statement = Reporter.NONE;

  private Rows(
      Backend session,
      ResultShape shape,
      Interrupter interrupter,
      @Nullable Batch first,
      @Nullable Cursor rest) {
    this.session = session;
    this.shape = shape;
    this.interrupter = interrupter;
    this.first = first;
    this.cursor = rest;
  }

  /** Takes the held rows over, and releases them when it is closed. */
  static Rows of(ResultShape shape, HeldRows held, Interrupter interrupter) {
    Rows rows = of(shape, held.cursor(), interrupter);
    rows.held = held;
    return rows;
  }

  /** Reads the rest of the cursor now, so that it can be read {@link #again}. */
  public static Rows held(ResultShape shape, Cursor cursor, Interrupter interrupter) {
    HeldRows held = new HeldRows(shape.types());
    try (cursor) {
      for (Batch batch = cursor.next(); batch != null; batch = cursor.next()) {
        held.add(batch, 0, batch.rowCount());
      }
    }
    return of(shape, held, interrupter);
  }

  /** Takes the cursor over. Call it while the interrupter's statement is running. */
  public static Rows of(ResultShape shape, Cursor cursor, Interrupter interrupter) {
    Batch first = null;
    try {
      first = cursor.next();
    } finally {
      if (first == null) {
        cursor.close();
      }
    }
    return new Rows(
        interrupter.session(), shape, interrupter, first, first == null ? null : cursor);
  }

  /** Rows that the driver itself makes, of {@link Values canonical values}. */
  public static Rows of(Backend session, ResultShape shape, List<? extends List<?>> values) {
    BatchBuilder rows = new BatchBuilder(shape.types(), values.size());
    for (List<?> row : values) {
      for (int i = 0; i < shape.width(); i++) {
        rows.column(i).appendValue(shape.type(i), row.get(i));
      }
      rows.endRow();
    }
    return new Rows(
        session, shape, session.newInterrupter(), values.isEmpty() ? null : rows.batch(), null);
  }

  /** Takes over the statement that gave them, which lasts while more rows are to come. */
  Rows ending(Reporter running) {
    if (cursor == null || held != null) {
      running.end(null);
    } else {
      statement = running;
    }
    return this;
  }

  /** The same rows from their start. Only for those of a write, until they are closed. */
  public Rows again() {
    return of(shape, requireNonNull(held).retain(), session.newInterrupter());
  }

  public ResultShape shape() {
    return shape;
  }

  public boolean hasFirstBatch() {
    return first != null;
  }

  public boolean timedOut() {
    return interrupter.timedOut();
  }

  @Override
  public @Nullable Batch next() {
    Batch batch = first;
    first = null;
    return batch != null || cursor == null ? batch : fetch(cursor);
  }

  /** As {@link #next}, for another statement that is running. Close the rows after a failure. */
  @Nullable
  Batch nextInCall() {
    Batch batch = first;
    first = null;
    return batch != null || cursor == null ? batch : cursor.next();
  }

  private @Nullable Batch fetch(Cursor rest) {
    synchronized (session) {
      Batch batch = null;
      try {
        statement.enter(interrupter);
        batch = rest.next();
        return batch;
      } catch (RuntimeException | Error e) {
        statement.end(e);
        throw e;
      } finally {
        statement.exit(interrupter);
        if (batch == null) {
          cursor = null;
          statement.end(null);
          rest.close();
        }
      }
    }
  }

  @Override
  public void close() {
    first = null;
    if (held != null) {
      held.release();
      held = null;
    }
    Cursor rest = cursor;
    if (rest != null) {
      cursor = null;
      synchronized (session) {
        statement.end(null);
        rest.close();
      }
    }
  }
}
