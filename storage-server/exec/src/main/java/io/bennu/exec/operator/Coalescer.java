package io.bennu.exec.operator;

import io.bennu.api.error.BennuException;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.run.BatchStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Joins small batches into larger ones. It reads ahead no more rows than it has given out, and
 * keeps a failure until its place is reached, so a LIMIT above it hides both.
 */
final class Coalescer extends BatchStream {
  private final BatchStream input;
  private final BatchBuilder joined;
  private int wanted = 1;
  private @Nullable Batch waiting;
  private @Nullable BennuException failure;
  private boolean ended;

  Coalescer(BatchStream input, List<DataType> types) {
    this.input = input;
    this.joined = new BatchBuilder(types, 0);
  }

  @Override
  public @Nullable Batch next() {
    joined.truncate(0);
    long bytes = 0;
    while (joined.rowCount() < wanted && bytes < Batches.MAX_BYTES) {
      Batch rows = waiting == null ? read() : waiting;
      waiting = null;
      if (rows == null) {
        break;
      } else if (joined.rowCount() + rows.rowCount() > wanted) {
        if (joined.rowCount() == 0) {
          return given(rows);
        }
        waiting = rows;
        break;
      }
      bytes += rows.byteSize();
      joined.append(rows);
    }
    if (joined.rowCount() == 0 && failure != null) {
      throw failure;
    }
    return joined.rowCount() == 0 ? null : given(joined.batch());
  }

  private @Nullable Batch read() {
    Batch rows = null;
    try {
      rows = ended ? null : input.next();
    } catch (BennuException e) {
      failure = e;
    }
    ended = rows == null;
    return rows;
  }

  private Batch given(Batch rows) {
    wanted = Math.min(Batch.MAX_ROWS, wanted + rows.rowCount());
    return rows;
  }

  @Override
  public void stop() {
    input.stop();
  }
}
