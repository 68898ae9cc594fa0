package io.bennu.jdbc.session;

import io.bennu.api.Cursor;
import io.bennu.api.type.Values;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A query's result, with its first batch already fetched so that most failures come early. */
public final class Rows implements Cursor {
  private final Session session;
  private final ResultShape shape;
  private final Interrupter interrupter;
  private @Nullable Cursor cursor;
  private @Nullable Batch first;

  Rows(
      Session session,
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

  /** Rows that the driver itself makes, of {@link Values canonical values}. */
  public static Rows of(Session session, ResultShape shape, List<? extends List<?>> values) {
    BatchBuilder rows = new BatchBuilder(
        IntStream.range(0, shape.width()).mapToObj(shape::type).toList(), values.size());
    for (List<?> row : values) {
      for (int i = 0; i < shape.width(); i++) {
        rows.column(i).appendValue(shape.type(i), row.get(i));
      }
      rows.endRow();
    }
    return new Rows(
        session, shape, session.newInterrupter(), values.isEmpty() ? null : rows.batch(), null);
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

  private @Nullable Batch fetch(Cursor rest) {
    synchronized (session) {
      Batch batch = null;
      try {
        interrupter.enter();
        batch = rest.next();
        return batch;
      } finally {
        interrupter.exit();
        if (batch == null) {
          cursor = null;
          rest.close();
        }
      }
    }
  }

  @Override
  public void close() {
    first = null;
    Cursor rest = cursor;
    if (rest != null) {
      cursor = null;
      synchronized (session) {
        rest.close();
      }
    }
  }
}
