package io.bennu.engine.commit;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.disk.Log;
import io.bennu.engine.tablet.Tablet;
import java.util.List;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Commits writes: checks them, applies them to the deltas, logs them, and waits until they show.
 */
public final class Committer {
  private final Timeline timeline;
  private final Log log;
  private final TableLocks tableLocks;
  private final ObjLongConsumer<Tablet> growth;

  /** {@code growth} is told, under the commit lock, by how many bytes a tablet's delta grew. */
  public Committer(Timeline timeline, Log log, ObjLongConsumer<Tablet> growth) {
    this.timeline = timeline;
    this.log = log;
    this.tableLocks = new TableLocks(timeline.newCondition());
    this.growth = growth;
  }

  /** Returns the timestamp of the new versions. */
  public long commit(List<TableWrite> writes, long byteSize, long chosenTimestamp, Object session) {
    ByteWriter record = log.keepsRecords() ? CommitRecord.encode(writes, byteSize) : null;
    Stamp stamp;
    try {
      stamp = timeline.locked(() -> apply(writes, record, chosenTimestamp, session));
    } catch (BennuException e) {
      if (e.error() == SqlError.CONFLICT || e.error() == SqlError.DUPLICATE_KEY) {
        // The commit that won may be in flight, and the loser's next read must see it.
        timeline.awaitPublished(timeline.clock().lastCommit());
      }
      throw e;
    }
    timeline.awaitPublished(stamp.commit());
    return stamp.timestamp();
  }

  private Stamp apply(
      List<TableWrite> writes, @Nullable ByteWriter record, long chosenTimestamp, Object session) {
    tableLocks.awaitFree(writes, session);
    Stamp stamp = timeline.stamp(chosenTimestamp);
    CommitCheck.check(writes, stamp);
    boolean force = false;
    try {
      for (TableWrite write : writes) {
        write.table().tablets().apply(write.rows(), stamp, growth);
        force |= write.table().definition().current().options().forceLog();
      }
    } catch (RuntimeException | Error e) {
      abort(writes, stamp);
      throw e;
    }
    if (record != null) {
      CommitRecord.setStamp(record, stamp);
    }
    boolean forced = force;
    timeline.guarded(() -> timeline.issue(stamp, record, forced));
    return stamp;
  }

  /** The commit's number is used up, so that no later commit shares it with what is left. */
  private void abort(List<TableWrite> writes, Stamp stamp) {
    timeline.guarded(() -> {
      writes.stream()
          .map(TableWrite::table)
          .distinct()
          .forEach(table -> table.tablets().abort(stamp.commit(), growth));
      timeline.issue(stamp, null, false);
    });
    timeline.awaitPublished(stamp.commit());
  }

  /**
   * Keeps other sessions from committing to the table until this one commits or unlocks it. The
   * session's reads meanwhile see every commit to the table, even one that is still being logged:
   * its own commit is logged after those, so writers that take turns can share one forced write.
   */
  public void lockTable(long tableId, Readers.Pins session) {
    timeline.runLocked(() -> {
      tableLocks.acquire(tableId, session);
      session.seeEarly(timeline.clock().lastCommit());
    });
  }

  /** Returns once all that the session has seen under the lock is published, or never will be. */
  public void unlockTable(Readers.Pins session) {
    timeline.runLocked(() -> tableLocks.release(session));
    timeline.awaitOutcome(session.seeEarly(0));
  }

  public void lockTable(long tableId, Object session) {
    timeline.awaitPublished(timeline.locked(() -> {
      tableLocks.acquire(tableId, session);
      return timeline.clock().lastCommit();
    }));
  }

  public void unlockTable(Object session) {
    timeline.runLocked(() -> tableLocks.release(session));
  }

  public long commit(
      List<TableWrite> writes,
      long byteSize,
      long chosenTimestamp,
      Readers.@Nullable Pin reads,
      Readers.Pins session) {
    return commit(writes, byteSize, chosenTimestamp, session);
  }

  public void check(List<TableWrite> writes) {
    timeline.runLocked(() -> CommitCheck.check(writes, timeline.stamp(-1)));
  }
}
