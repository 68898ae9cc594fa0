package io.bennu.engine.cell;

import io.bennu.api.cell.CellFilter;
import io.bennu.engine.block.RowVersions;
import io.bennu.engine.block.Version;
import io.bennu.engine.block.VersionFinder;
import io.bennu.engine.block.Visibility;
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
    Version newer = null;
    long deletedAt = VersionFinder.NO_VERSION;
    retentions.startCell();
    for (int index = row.size() - 1; index >= 0 && found.size() < filter.versions(); index--) {
      Version version = row.get(index);
      if (index < newest
          && (version.isDelete() || (!rowIsCell && row.expiresAt(index) != Ttl.NEVER))) {
        break;
      }
      if (index > newest && (version.isDelete() || isNull(version, columnId))) {
        retentions.passDelete(version.commit());
      }
      if (!rowIsCell) {
        retentions.passExpiry(row.expiresAt(index));
      }
      deletedAt = version.isDelete() ? version.timestamp() : deletedAt;
      // One that was deleted in its own millisecond never showed, and does not count.
      if (!version.sets(columnId) || version.timestamp() == deletedAt) {
        continue;
      } else if (newer != null && newer.timestamp() == version.timestamp()) {
        retentions.passReplaced(version.commit());
        continue;
      }
      long expiry = rowIsCell
          ? read.lifetimes().row().expiresAt(version.timestamp(), version.commit())
          : columnId == VersionFinder.MARKER ? Ttl.NEVER : row.cellExpiresAt(index, columnId);
      retentions.passExpiry(expiry);
      boolean kept = retentions.pass(version.commit()) || index == newest;
      if (index <= newest) {
        if (isNull(version, columnId)
            || version.timestamp() < filter.minTimestamp()
            || (expiry != Ttl.NEVER && expiry <= read.now())) {
          break;
        }
        if (kept && version.timestamp() <= filter.maxTimestamp()) {
          found.add(version);
        }
      }
      newer = version;
    }
    return found;
  }

  private static boolean isNull(Version version, int columnId) {
    return columnId != VersionFinder.MARKER && version.sets(columnId) && version.isNull(columnId);
  }
}
