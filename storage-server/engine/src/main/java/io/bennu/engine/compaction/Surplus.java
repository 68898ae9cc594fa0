package io.bennu.engine.compaction;

import io.bennu.api.catalog.TableOptions;
import io.bennu.engine.block.Block;
import io.bennu.engine.block.Group;
import io.bennu.engine.block.NewRows;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.VersionFinder;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.RetentionPeriods;
import io.bennu.engine.commit.CommitClock;
import io.bennu.engine.tablet.Delta;
import io.bennu.engine.tablet.Run;
import io.bennu.engine.tablet.Tablet;
import io.bennu.exec.expiry.Lifetimes;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** Tells, from what is in memory, how much of a table a compaction would drop. */
final class Surplus {
  /** A tablet is merged once this fraction of it may go. */
  private static final int WORTHWHILE_FRACTION = 4;

  /** One that has been left alone for this long is merged for less. */
  private static final long IDLE_MILLIS = Duration.ofMinutes(10).toMillis();

  private final Expiry expiry;
  private final int retentionVersion;

  /** A time by which whatever is due may go, open reads notwithstanding. */
  private final long now;

  /** {@code newestCommit} is the one that a read would get if it started now. */
  Surplus(Expiry expiry, long newestCommit) {
    this.expiry = expiry;
    this.retentionVersion = lastRetentionChange(expiry.definition()).schema().version();
    this.now = expiry.oldestReadCommit() < newestCommit
        ? CommitClock.millisOf(expiry.oldestReadCommit()) - 1
        : expiry.nowMillis();
  }

  /** The first of the table's versions that has today's retention. */
  static Definition.Version lastRetentionChange(Definition definition) {
    List<Definition.Version> versions = definition.versions();
    TableOptions today = definition.current().options();
    int index = versions.size() - 1;
    for (; index > 0; index--) {
      TableOptions earlier = versions.get(index - 1).schema().options();
      if (!earlier.retention().equals(today.retention())
          || !earlier.familyRetention().equals(today.familyRetention())) {
        break;
      }
    }
    return versions.get(index);
  }

  /** About how much of a group a rewrite would drop, from 0 to 1, leaving its patch aside. */
  double share(Group group) {
    Group.Summary summary = group.summary();
    boolean unforeseen = summary.shedding().schemaVersion() < retentionVersion
        && (summary.historyBytes() > 0 || mayHaveExpired(group));
    if (unforeseen || expiry.hasLostColumns(group)) {
      return 1;
    }
    boolean deletesMayGo = !expiry.retention(VersionFinder.MARKER).keepDeleted()
        && expiry.isPast(group.maxCommit())
        && expiry.hasRefusedBefore(group.maxTimestamp());
    return Math.max(
        deletesMayGo ? (double) summary.deleted().cardinality() / group.rowCount() : 0,
        Math.min(1, (double) summary.shedding().bytesDue(now) / Run.byteSize(group)));
  }

  /** Whether a TTL may have ended some of what a block stores. */
  boolean mayHaveExpired(Block block) {
    Lifetimes lifetimes = expiry.lifetimes();
    return block.minTimestamp() <= lifetimes.row().cutoff(now)
        || (lifetimes.cellsExpire()
            && IntStream.range(0, expiry.columnIdLimit())
                .anyMatch(id -> block.minTimestamp() <= lifetimes.cellCutoff(id, now)));
  }

  boolean isWorthMerging(Tablet tablet) {
    Delta delta = tablet.delta();
    double rows = 0;
    if (isOld(delta.firstCommit())) {
      NewRows fresh = delta.newRows();
      boolean mayShrink = mayHaveExpired(fresh) || expiry.hasLostColumns(fresh);
      rows += delta.changeCount() + (mayShrink ? fresh.rowCount() : 0);
    }
    boolean anyRipe = rows > 0;
    long lastCommit = Math.max(tablet.flushedCommit(), lastCommit(tablet.newRows()));
    for (int run = 0; run < tablet.runs().size(); run++) {
      List<Group> groups = tablet.runs().get(run).groups();
      for (int index = 0; index < groups.size(); index++) {
        Group group = groups.get(index);
        int patched = isOld(tablet.flushedCommit()) ? group.patchCount() : 0;
        double share = share(group);
        rows += patched + share * group.rowCount();
        anyRipe |= patched > 0 || share == 1 || group.summary().shedding().isAllDue(now);
        lastCommit = Math.max(lastCommit, tablet.group(run, index).changes().lastCommit());
      }
    }
    return rows * WORTHWHILE_FRACTION > tablet.storedRows() + delta.newRows().rowCount()
        || (anyRipe && now - CommitClock.millisOf(lastCommit) >= IDLE_MILLIS);
  }

  private static long lastCommit(Rows rows) {
    return Math.max(rows.block().maxCommit(), rows.changes().lastCommit());
  }

  /** Whether some family's HISTORY has run out for what a commit replaced. */
  private boolean isOld(long commit) {
    return commit != Delta.EMPTY
        && now - CommitClock.millisOf(commit)
            >= RetentionPeriods.shortestHistoryMillis(expiry.definition().current());
  }
}
