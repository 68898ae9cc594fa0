package io.bennu.engine.cell;

import io.bennu.api.cell.CellFilter;
import io.bennu.engine.block.RowVersions;
import io.bennu.engine.block.Version;
import io.bennu.engine.block.VersionFinder;
import io.bennu.engine.block.Visibility;
import io.bennu.exec.expiry.KeptVersions;
import io.bennu.exec.expiry.Ttl;
import java.util.ArrayList;
import java.util.List;

/**
 * The versions that a read shows of one cell, newest first, down to a delete, a NULL or an expiry.
 * Those that retention lets go are left out, whether or not compaction has dropped them yet.
 */
final class ShownVersions {
  private final CellFilter filter;
  private final List<Version> found = new ArrayList<>();

  ShownVersions(CellFilter filter) {
    this.filter = filter;
  }

  /**
   * Valid until the next call.
   *
   * @param row loaded whatever the timestamps
   * @param rowIsCell whether it is a companion's, whose TTL holds for each version on its own
   */
  List<Version> of(
      RowVersions row, int columnId, Retentions retentions, Visibility read, boolean rowIsCell) {
    found.clear();
    int newest = row.deciding(columnId, read);
    if (newest == RowVersions.NONE) {
      return found;
    }
    KeptVersions kept = retentions.kept;
    kept.startCell();
    long lastTimestamp = VersionFinder.NO_VERSION;
    for (int index = row.size() - 1; index >= 0 && found.size() < filter.versions(); index--) {
      Version version = row.get(index);
      if (index < newest
          && (version.isDelete() || (!rowIsCell && row.expiresAt(index) != Ttl.NEVER))) {
        break;
      } else if (version.isDelete()) {
        kept.passDelete(version.commit(), version.time());
        continue;
      }
      kept.passExpiry(row.hiddenByExpirySince(index));
      if (!version.sets(columnId)) {
        continue;
      }
      long expiry = row.ownExpiry(index, columnId);
      kept.passExpiry(expiry);
      boolean isKept = kept.pass(version.timestamp(), version.commit(), retentions.timeOf(version));
      if (index > newest || version.timestamp() == lastTimestamp) {
        continue;
      } else if (isNull(version, columnId)
          || version.timestamp() < filter.minTimestamp()
          || (expiry != Ttl.NEVER && expiry <= read.now())) {
        break;
      }
      lastTimestamp = version.timestamp();
      if ((isKept || index == newest) && lastTimestamp <= filter.maxTimestamp()) {
        found.add(version);
      }
    }
    return found;
  }

  private static boolean isNull(Version version, int columnId) {
    return columnId != VersionFinder.MARKER && version.sets(columnId) && version.isNull(columnId);
  }
}
