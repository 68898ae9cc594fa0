package io.bennu.engine.compaction;

import io.bennu.api.catalog.Retention;
import io.bennu.engine.commit.CommitClock;

/**
 * What ended a version of a cell, or will: a later version, or an expiry.
 *
 * @param commit the last commit that has to be past its HISTORY before the version may go
 */
record End(long timestamp, long commit, boolean isExpiry) {
  /** When a HISTORY of this length runs out, or {@link Retention#FOREVER}. */
  long due(long historyMillis) {
    long start = Math.max(CommitClock.millisOf(commit), isExpiry ? timestamp : 0);
    return start + Math.min(historyMillis, Retention.FOREVER - start);
  }
}
