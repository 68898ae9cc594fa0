package io.bennu.exec.operator;

import io.bennu.api.Cursor;
import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.BatchStream;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.Run;
import org.jspecify.annotations.Nullable;

/** The rows of a subtree that someone else runs. It is opened when its first row is wanted. */
final class DelegateNode implements Node {
  private final int index;

  DelegateNode(int index) {
    this.index = index;
  }

  @Override
  public TableScan open(Run run, long rowGoal, Sieve sieve) {
    Delegated rows = new Delegated(run.whole(), index);
    run.onClose(rows::close);
    return rows;
  }

  /** Locks the run, since its delegates may share a session that serves one thread at a time. */
  private static final class Delegated extends BatchStream {
    private final Run run;
    private final int index;
    private @Nullable Cursor cursor;
    private boolean ended;

    Delegated(Run run, int index) {
      this.run = run;
      this.index = index;
    }

    @Override
    public @Nullable Batch next() {
      synchronized (run) {
        if (ended) {
          return null;
        } else if (cursor == null) {
          cursor = run.openDelegate(index);
        }
        Batch rows = cursor.next();
        if (rows == null) {
          close();
        }
        return rows;
      }
    }

    void close() {
      synchronized (run) {
        Cursor open = cursor;
        ended = true;
        cursor = null;
        if (open != null) {
          open.close();
        }
      }
    }
  }
}
