package io.bennu.engine.compaction;

import io.bennu.api.catalog.Retention;
import io.bennu.engine.block.Group;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.VersionFinder;
import io.bennu.exec.expiry.Lifetimes;

/** Applies a TTL to rows that are one upsert each, without loading their cells. */
record SimpleRows(Expiry expiry) {
  /** When some of such a row may go, or {@link Retention#FOREVER}. */
  long due(long timestamp, long commit, int[] columnsSet) {
    Lifetimes lifetimes = expiry.lifetimes();
    long rowEnd = lifetimes.row().expiresAt(timestamp, commit);
    long due = due(VersionFinder.MARKER, rowEnd, commit);
    for (int id : columnsSet) {
      long end = Math.min(rowEnd, lifetimes.cellExpiresAt(id, timestamp, commit));
      due = expiry.column(id) == null ? due : Math.min(due, due(id, end, commit));
    }
    return due;
  }

  private long due(int columnId, long expiresAt, long commit) {
    Retention retention = expiry.retention(columnId);
    return retention.keepDeleted()
        ? Retention.FOREVER
        : new End(expiresAt, commit, true).due(retention.historyMillis());
  }

  /** Whether such a row goes whole. If so, it counts as dropped. */
  boolean drops(long timestamp, long commit) {
    long end = expiry.lifetimes().row().expiresAt(timestamp, commit);
    return !expiry.retention(VersionFinder.MARKER).keepDeleted()
        && expiry.drops(VersionFinder.MARKER, timestamp, new End(end, commit, true));
  }

  /** Likewise for all the rows of a group. */
  boolean drops(Group group, Rows all) {
    return !all.isChanged()
        && group.summary().historyBytes() == 0
        && drops(group.maxTimestamp(), group.maxCommit());
  }
}
