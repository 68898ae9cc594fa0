package io.bennu.avatica.thin;

import io.bennu.api.Cursor;
import io.bennu.api.error.BennuException;
import io.bennu.api.vector.Batch;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** The rows of a result, fetched a frame at a time. A failure comes after the rows before it. */
final class ThinCursor implements Cursor {
  private final ThinChannel channel;
  private Iterator<Batch> batches = Collections.emptyIterator();
  private Reply.@Nullable Failure failure;
  private long id;

  ThinCursor(ThinChannel channel, HttpLink.Response first) {
    this.channel = channel;
    take(first);
  }

  private void take(HttpLink.Response frame) {
    batches = frame.batches().iterator();
    failure = frame.reply().failure();
    id = frame.reply().answer() instanceof Reply.Result result ? result.cursor() : 0;
  }

  @Override
  public @Nullable Batch next() {
    while (!batches.hasNext() && id != 0) {
      take(channel.send(new Call.Fetch(id), false, Duration.ZERO));
    }
    if (batches.hasNext()) {
      return batches.next();
    } else if (failure != null) {
      throw failure.toException();
    }
    return null;
  }

  @Override
  public void close() {
    long open = id;
    id = 0;
    batches = Collections.emptyIterator();
    if (open != 0 && !channel.isClosed()) {
      try {
        channel.send(new Call.CloseCursor(open), false, Duration.ZERO);
      } catch (BennuException lost) {
        // The cursor ended with its connection, whose next call says so.
      }
    }
  }
}
