package io.bennu.engine.cell;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.Retention;
import io.bennu.api.cell.CellFilter;
import io.bennu.engine.block.RowVersions;
import io.bennu.engine.block.Version;
import io.bennu.engine.block.VersionFinder;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.commit.CommitClock;
import io.bennu.exec.expiry.Ttl;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * The versions that a read shows of one cell, newest first, down to a delete, a NULL or an expiry.
 * Those that retention lets go are left out, whether or not compaction has dropped them yet.
 */
final class ShownVersions {
  private final CellFilter filter;
  private final LongSupplier now;
  private final List<Version> found = new ArrayList<>();

  ShownVersions(CellFilter filter, LongSupplier now) {
    this.filter = filter;
    this.now = now;
  }

  /**
   * Valid until the next call.
   *
   * @param row loaded whatever the timestamps
   * @param rowIsCell whether it is a companion's, whose TTL holds for each version on its own
   */
  List<Version> of(
      RowVersions row, int columnId, Retention retention, Visibility read, boolean rowIsCell) {
    found.clear();
    int newest = row.deciding(columnId, read);
    if (newest == RowVersions.NONE) {
      return found;
    }
    Version newer = null;
    int rank = 0;
    boolean deletedLater = false;
    for (int index = row.size() - 1; index >= 0 && found.size() < filter.versions(); index--) {
      Version version = row.get(index);
      if (index < newest && (version.isDelete() || row.expiresAt(index) != Ttl.NEVER)) {
        break;
      }
      deletedLater |= index > newest && (version.isDelete() || isNull(version, columnId));
      if (!version.sets(columnId) || (newer != null && newer.timestamp() == version.timestamp())) {
        continue;
      }
      if (index <= newest) {
        if (isNull(version, columnId)
            || version.timestamp() < filter.minTimestamp()
            || (rowIsCell
                ? read.hasExpired(version.timestamp(), version.commit())
                : row.cellExpiresAt(index, columnId) <= read.now()
                    && columnId != VersionFinder.MARKER)) {
          break;
        }
        boolean kept = index == newest
            || (rank < retention.versions() && (!deletedLater || retention.keepDeleted()))
            || isRecent(Math.max(version.commit(), requireNonNull(newer).commit()), retention);
        if (kept && version.timestamp() <= filter.maxTimestamp()) {
          found.add(version);
        }
      }
      newer = version;
      rank++;
    }
    return found;
  }

  private static boolean isNull(Version version, int columnId) {
    return columnId != VersionFinder.MARKER && version.sets(columnId) && version.isNull(columnId);
  }

  private boolean isRecent(long commit, Retention retention) {
    return now.getAsLong() - CommitClock.millisOf(commit) < retention.historyMillis();
  }
}
