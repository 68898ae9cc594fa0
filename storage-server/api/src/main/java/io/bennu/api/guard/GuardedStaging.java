package io.bennu.api.guard;

import io.bennu.api.Snapshot;
import io.bennu.api.Staging;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.error.BennuException;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A large commit, whose pieces are judged as they arrive. */
final class GuardedStaging implements Staging {
  private static final Batch NO_ROWS = new Batch(new Vector[0], 0);

  private final Staging staging;
  private final GuardedStore guard;
  private final WriteJudge judge;

  /** The writes so far, without their rows, to be judged again if the user's grants change. */
  private final Set<Write> shapes = new HashSet<>();

  private final int stamp;

  GuardedStaging(Store store, GuardedStore guard) {
    guard.refresh();
    this.stamp = guard.rights().stamp();
    this.staging = store.stage();
    this.guard = guard;
    this.judge = new WriteJudge(store, true);
  }

  @Override
  public void add(List<Write> writes) {
    boolean added = false;
    try {
      staging.add(guard.allowed(writes, judge));
      writes.forEach(write -> shapes.add(shapeOf(write)));
      added = true;
    } catch (BennuException e) {
      throw guard.discreet(e, judge);
    } finally {
      if (!added) {
        close();
      }
    }
  }

  private static Write shapeOf(Write write) {
    return new Write(
        write.tableId(),
        write.tableVersion(),
        write.kind(),
        write.columnIds(),
        NO_ROWS,
        null,
        write.via(),
        write.dynamic());
  }

  @Override
  public long commit(long timestamp, @Nullable Snapshot reads) {
    return end(() -> {
      judge.requireTimestamp(timestamp);
      return staging.commit(timestamp, reads);
    });
  }

  @Override
  public void check() {
    end(() -> {
      staging.check();
      return 0;
    });
  }

  private long end(LongSupplier last) {
    try {
      guard.catchUp();
      if (guard.rights().stamp() != stamp) {
        shapes.forEach(this::requireStillGranted);
      }
      return last.getAsLong();
    } catch (BennuException e) {
      throw guard.discreet(e, judge);
    } finally {
      close();
    }
  }

  private void requireStillGranted(Write shape) {
    Sight sight = guard.sight();
    if (!sight.rights.isAdmin()) {
      LentView unused = WriteJudge.wayOf(shape, sight);
    }
  }

  @Override
  public void close() {
    try (judge) {
      staging.close();
    }
  }
}
