package io.bennu.exec;

import io.bennu.api.Cursor;
import io.bennu.api.error.SqlError;
import io.bennu.api.vector.Batch;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.BatchStream;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.Run;
import java.lang.ref.Cleaner;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The results of one run. It ends the run as soon as they end or fail. */
final class PlanCursor implements Cursor {
  private final Node root;
  private Run run;
  private @Nullable Supplier<Run> secondRun;
  private @Nullable BatchStream results;
  private Cleaner.@Nullable Cleanable unread;
  private int batches;
  private boolean closed;

  /** The second run, if any, replaces one that runs out of heap before its first batch. */
  PlanCursor(Node root, Run run, @Nullable Supplier<Run> secondRun) {
    this.secondRun = secondRun;
    this.root = root;
    this.run = run;
  }

  @Override
  public @Nullable Batch next() {
    if (closed) {
      return null;
    }
    boolean goesOn = false;
    try {
      if (results == null) {
        results = BatchStream.of(run, root.open(run, Node.ALL_ROWS, Sieve.NONE));
      }
      run.checkCancelled();
      Batch batch = results.next();
      // Loading a column can fail or read the tables, so it must not be left to the caller.
      for (int column = 0; batch != null && column < batch.width(); column++) {
        batch.column(column);
      }
      if (unread == null && batch != null && UnreadRows.counts(batch, batches++)) {
        unread = UnreadRows.reserve(this, batch);
      }
      secondRun = null;
      goesOn = batch != null;
      return batch;
    } catch (OutOfMemoryError e) {
      close();
      Supplier<Run> again = secondRun;
      if (again != null) {
        secondRun = null;
        run = again.get();
        closed = false;
        // The call below ends that run itself.
        goesOn = true;
        return next();
      }
      throw SqlError.OUT_OF_MEMORY.with(
          "The query ran out of memory. Filter its rows, or give the JVM a larger heap (-Xmx).", e);
    } finally {
      if (!goesOn) {
        close();
      }
    }
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      results = null;
      if (unread != null) {
        unread.clean();
      }
      try {
        run.close();
      } finally {
        run.bindings().close();
      }
    }
  }
}
